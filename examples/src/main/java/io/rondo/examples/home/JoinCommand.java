package io.rondo.examples.home;

import io.rondo.core.Node;
import io.rondo.core.error.RondoException;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.pki.network.Invitation;
import io.rondo.pki.network.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rondo join}. */
@Command(
    name = "join",
    description = "Takes up an invitation: checks that it gets in, and keeps it in the home.",
    footer = {"%nExample:", "  rondo join laptop.invite", "  rondo get tomo"})
public final class JoinCommand extends Subcommand {
  @Mixin private NetworkOptions network = new NetworkOptions();

  @Parameters(
      paramLabel = "FILE",
      description = "What `rondo invite` wrote, or - for standard input.")
  private Path file = Path.of("-");

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    Home home = network.home(terminal);
    InvitationFile invitation;
    try (InputStream in = terminal.open(file)) {
      invitation = InvitationFile.read(in, home);
    } catch (Failure e) {
      throw file.toString().equals("-")
          ? e
          : Failure.badInput("%s: %s", file, e.getMessage()).causedBy(e);
    }
    terminal.print(
        "Joined a ring of %d. Commands with the home %s now reach it.",
        takeUp(invitation, network, terminal), home.directory());
    terminal.note("To hold a share of its data too, run `rondo node --listen THIS_HOST:7400`.");
    return Exit.DONE;
  }

  /** Binds the home to the invitation's network, and returns how many members that has. */
  static int takeUp(InvitationFile invitation, NetworkOptions network, Terminal terminal)
      throws IOException {
    Home home = network.home(terminal);
    home.admit(invitation.pass());
    // A new invitation is also the cure for a lost or damaged certificate.
    boolean replacing = invitation.ticket().isPresent() && home.isBound();
    if (!replacing
        && network
            .pass(terminal)
            .filter(other -> !other.fingerprint().equals(invitation.pass().fingerprint()))
            .isPresent()) {
      throw Failure.badInput(
          "the invitation is to another network than the one named, or the secret in the home");
    }
    List<Address> named = network.namedSeeds(terminal);
    List<Address> seeds = named.isEmpty() ? invitation.seeds() : named;
    Pass pass = invitation.pass();
    if (invitation.ticket().isPresent()) {
      pass = enrol(invitation.ticket().get(), seeds, home, terminal);
    }
    int members;
    try (Node client = ClientCommand.reach(pass, seeds, home, builder -> {})) {
      members = client.members().join().size();
    }
    home.adopt(pass, seeds);
    return members;
  }

  /** The invitation is spent once this returns, so the home is bound at once. */
  private static Pass enrol(Invitation ticket, List<Address> seeds, Home home, Terminal terminal)
      throws IOException {
    home.create();
    Machine machine;
    try {
      machine =
          Machine.join(
              ticket, home.machineFolder(), seeds.stream().map(Address::toString).toList());
    } catch (RondoException e) {
      throw Advice.notEnrolled(e, home);
    }
    Pass pass = Pass.of(machine);
    home.remember(pass, seeds);
    terminal.note(
        "Certified as '%s'%s. The key stays in %s.",
        machine.name(),
        machine.grants().isEmpty() ? "" : ", with the grants " + new TreeSet<>(machine.grants()),
        home.machineFolder());
    return pass;
  }
}
