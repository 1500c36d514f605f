package io.rondo.examples.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.pki.CaOptions;
import io.rondo.pki.network.Invitation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What {@code rondo invite} writes and {@code rondo join} takes up, for an application to carry.
 */
public final class WayIn {
  private WayIn() {}

  /** Says whether a way in from this home certifies the machine that takes it up. */
  public static boolean enrols(Pass pass, Home home) {
    return pass.machine().isPresent() && OwnCa.isIn(home);
  }

  /**
   * Returns the way into the network of {@code pass}. Where a CA runs it, only the CA's home can
   * give one; any other returns the empty text, and the newcomer needs {@code rondo join} first.
   *
   * @param machine the name to certify if this home {@link #enrols}, and otherwise empty
   */
  public static String to(
      String machine,
      Pass pass,
      List<Address> seeds,
      Duration lifetime,
      Home home,
      Terminal terminal)
      throws IOException {
    if (!enrols(pass, home)) {
      if (!machine.isEmpty()) {
        throw Failure.badInput(
            "only the home of a network's CA names machines; leave out --machine");
      }
      return pass.machine().isPresent()
          ? ""
          : new InvitationFile("", pass, Optional.empty(), seeds).toText();
    }
    if (machine.isEmpty()) {
      throw Failure.badInput(
          "this also certifies the other machine; give --machine NAME, by which `rondo pki revoke` will know it");
    }
    InviteCommand.checkName(machine);
    Invitation ticket =
        OwnCa.among(new CaOptions().open(home, terminal), home, pass.machine().orElseThrow())
            .orElseThrow(() -> OwnCa.elsewhere(home))
            .invite(machine, Set.of(), lifetime);
    return new InvitationFile(machine, pass, Optional.of(ticket), seeds).toText();
  }

  /** Binds the home to the network that {@code wayIn} leads to. */
  public static void takeUp(String wayIn, NetworkOptions network, Terminal terminal)
      throws IOException {
    Home home = network.home(terminal);
    if (wayIn.isEmpty()) {
      if (network.pass(terminal).isEmpty()) {
        throw Failure.badInput(
            "this machine is not in the club's network yet, and only that network's CA can let it in%nHave `rondo invite NAME` run in the CA's home, take that up with `rondo join FILE`, and then try this invitation again.");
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
