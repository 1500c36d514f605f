package io.rondo.examples.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.pki.CaOptions;
import io.rondo.pki.network.Invitation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * What {@code rondo invite} writes and {@code rondo join} takes up, for an application to carry.
 */
public final class WayIn {
  private WayIn() {}

  /**
   * Returns the way into the network of {@code pass}. Where a CA runs it, only the CA's home can
   * give one; any other returns the empty text, and the newcomer needs {@code rondo join} first.
   */
  public static String to(
      Pass pass, List<Address> seeds, Duration lifetime, Home home, Terminal terminal)
      throws IOException {
    String name = "guest-" + UUID.randomUUID().toString().substring(0, 8);
    Optional<Invitation> ticket = Optional.empty();
    if (pass.machine().isPresent() && OwnCa.isIn(home)) {
      ticket =
          OwnCa.among(new CaOptions().open(home, terminal), home, pass.machine().get())
              .map(ca -> ca.invite(name, Set.of(), lifetime));
    }
    return pass.machine().isPresent() && ticket.isEmpty()
        ? ""
        : new InvitationFile(name, pass, ticket, seeds).toText();
  }

  /** Binds the home to the network that {@code wayIn} leads to. */
  public static void takeUp(String wayIn, NetworkOptions network, Terminal terminal)
      throws IOException {
    Home home = network.home(terminal);
    if (wayIn.isEmpty()) {
      if (network.pass(terminal).isEmpty()) {
        throw Advice.noNetwork(home);
      }
      return;
    }
    InvitationFile invitation =
        InvitationFile.read(new ByteArrayInputStream(wayIn.getBytes(UTF_8)), home);
    if (invitation.ticket().isPresent() && home.isBound()) {
      // The home has its certificate, perhaps from an earlier try that spent the ticket.
      home.remember(home.admit(invitation.pass()), invitation.seeds());
    } else {
      JoinCommand.takeUp(invitation, network, terminal);
    }
  }
}
