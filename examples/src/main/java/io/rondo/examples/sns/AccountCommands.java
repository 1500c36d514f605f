package io.rondo.examples.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Service;
import io.rondo.examples.cli.Stop;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.sns.Account;
import io.rondo.sns.Invitation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that give a person an account, or an account a device. */
final class AccountCommands {
  private static final int MAX_CODE_BYTES = 1 << 17;

  private AccountCommands() {}

  static final class NameOption {
    @Option(names = "--name", required = true, paramLabel = "NAME", description = "Your name.")
    String name = "";
  }

  static final class ShareOption {
    @Option(
        names = "--share",
        description = "Keep copies for the club, and let its computers connect.")
    boolean share;
  }

  /** The option of a command that lets another machine in. */
  static final class MachineOption {
    @Option(
        names = "--machine",
        paramLabel = "NAME",
        description = "In the home of the network's CA: the name to certify the other machine by.")
    String name = "";
  }

  /** A command that puts an account on this device. */
  abstract static class Arrival extends Subcommand {
    @Mixin DeviceOptions options = new DeviceOptions();

    @Option(names = "--device", paramLabel = "NAME", description = "What to call this device.")
    String device = "My computer";

    Exit enrol(Errand errand, Terminal terminal) throws IOException {
      terminal.print("%s", ThisDevice.run(errand, options, terminal));
      terminal.note("That is your recovery code. Write it down: it is kept nowhere.");
      if (!ThisDevice.isServed(options.network.home(terminal))) {
        terminal.note("Start your client with `rondo sns serve`.");
      }
      return Exit.DONE;
    }

    /** Reads an invitation or a link code, and refuses the other of the two. */
    static String read(Path file, Invitation.Kind kind, Terminal terminal) throws IOException {
      Invitation code;
      try (InputStream in = terminal.open(file)) {
        code = Invitation.parse(new String(in.readNBytes(MAX_CODE_BYTES), UTF_8));
      } catch (IllegalArgumentException e) {
        throw Failure.badInput("%s: %s", file, e.getMessage()).causedBy(e);
      }
      if (code.kind() != kind) {
        throw Failure.badInput(
            "%s is for `rondo sns %s`",
            file, code.kind() == Invitation.Kind.MEMBER ? "join" : "link");
      }
      return code.reveal();
    }
  }

  /** {@code rondo sns found}. */
  @Command(
      name = "found",
      description = "Founds a club, and a network if the home has none. Prints your recovery code.",
      footer = {
        "%nExample:",
        "  rondo sns found 'Hill Walkers' --name Aiko --listen 192.168.1.5:7400"
      })
  static final class Found extends Arrival {
    @Parameters(paramLabel = "CLUB", description = "The club's name.")
    private String club = "";

    @Mixin private NameOption person = new NameOption();

    @Option(
        names = "--endorsements",
        description = "Have no operator: any member invites, and expulsion takes a vote.")
    private boolean endorsements;

    @Override
    protected Exit run(Terminal terminal) throws IOException {
      return enrol(new Errand.Found(club, endorsements, person.name, device), terminal);
    }
  }

  /** {@code rondo sns invite}. */
  @Command(
      name = "invite",
      description = "Prints an invitation to the club, for one person to use once within 14 days.",
      footer = {"%nExample:", "  rondo sns invite > ben.txt"})
  static final class Invite extends Subcommand {
    @Mixin private DeviceOptions options = new DeviceOptions();
    @Mixin private MachineOption machine = new MachineOption();

    @Override
    protected Exit run(Terminal terminal) throws IOException {
      terminal.print("%s", ThisDevice.run(new Errand.Invite(machine.name), options, terminal));
      terminal.note(
          "Send it privately. They paste it into `rondo sns serve`, or give it to `rondo sns join`.");
      return Exit.DONE;
    }
  }

  /** {@code rondo sns join}. */
  @Command(
      name = "join",
      description = "Takes up an invitation, and prints your recovery code.",
      footer = {"%nExample:", "  rondo sns join ben.txt --name Ben"})
  static final class Join extends Arrival {
    @Parameters(paramLabel = "FILE", description = "The invitation, or - for standard input.")
    private Path file = Path.of("-");

    @Mixin private NameOption person = new NameOption();

    @Mixin private ShareOption copies = new ShareOption();

    @Override
    protected Exit run(Terminal terminal) throws IOException {
      String invitation = read(file, Invitation.Kind.MEMBER, terminal);
      return enrol(new Errand.Join(invitation, person.name, device, copies.share), terminal);
    }
  }

  /** {@code rondo sns link}. */
  @Command(
      name = "link",
      description = {
        "Adds a device to an account. On one that has the account, it prints a code, and waits",
        "for its use unless `rondo sns serve` runs. On the new one, give it that code."
      },
      footer = {
        "%nExample:",
        "  rondo sns link > code.txt",
        "  rondo sns link code.txt --device Laptop   # on the new device"
      })
  static final class Link extends Arrival {
    private static final Duration POLL = Duration.ofMillis(250);

    @Mixin private MachineOption machine = new MachineOption();

    @Parameters(
        arity = "0..1",
        paramLabel = "FILE",
        description = "The code, or - for standard input.")
    private @Nullable Path file;

    @Mixin private ShareOption copies = new ShareOption();

    @Override
    protected Exit run(Terminal terminal) throws IOException {
      if (file == null && !ThisDevice.isServed(options.network.home(terminal))) {
        return Service.untilStopped(stop -> offer(terminal, stop));
      }
      Errand errand =
          file == null
              ? new Errand.OfferLink(machine.name)
              : new Errand.Link(read(file, Invitation.Kind.DEVICE, terminal), device, copies.share);
      terminal.print("%s", ThisDevice.run(errand, options, terminal));
      return Exit.DONE;
    }

    private void offer(Terminal terminal, Stop stop) throws IOException {
      try (ThisDevice here = new ThisDevice(options, terminal, false)) {
        Account account = Errand.taken(here.seat()).member().account();
        int before = account.devices().join().size();
        Invitation code = here.seat().linkCode(machine.name);
        terminal.print("%s", code.reveal());
        terminal.note("Waiting for the new device, until %s.", code.expires());
        boolean linked = false;
        // It stays for one more round, in which the new device hears the answer.
        while (!stop.comesWithin(POLL) && !linked) {
          linked = account.devices().join().size() > before;
          if (!linked && Instant.now().isAfter(code.expires())) {
            throw new Failure(Exit.NO, "no device used the code in time");
          }
        }
      }
    }
  }
}
