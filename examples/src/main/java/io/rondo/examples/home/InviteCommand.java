package io.rondo.examples.home;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.Node;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.pki.CaOptions;
import io.rondo.pki.network.Invitation;
import io.rondo.pki.network.NetworkCa;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rondo invite}. */
@Command(
    name = "invite",
    description = "Writes an invitation, with seeds and the means to get in, and prints its path.",
    footer = {
      "%nExample:",
      "  rondo invite laptop",
      "  rondo join laptop.invite   # on the laptop"
    })
public final class InviteCommand extends ClientCommand {
  private static final int MAX_SEEDS = 8;
  private static final Duration USUAL_LIFETIME = Duration.ofDays(1);

  @Parameters(paramLabel = "NAME", description = "Whom it is for: letters, digits and . _ @ -")
  private String name = "";

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The file to make (default NAME.invite), or - for standard output.")
  private @Nullable Path out;

  @Option(
      names = "--expires",
      paramLabel = "TIME",
      description = "How long it can be used, where a CA runs the network (default 1d).")
  private @Nullable Duration expires;

  @Mixin private GrantOptions grants = new GrantOptions();
  @Mixin private CaOptions ca = new CaOptions();

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    checkName(name);
    Path file = Objects.requireNonNullElseGet(out, () -> Path.of(name + ".invite"));
    if (!file.toString().equals("-") && Files.exists(file)) {
      throw Failure.badInput(
          "%s already exists; name another file with --out, or print with --out -", file);
    }
    Pass pass = pass(terminal);
    Optional<NetworkCa> issuer = issuer(pass, terminal);
    List<Address> seeds;
    try (Node client = connect(pass, terminal)) {
      seeds = client.members().join().stream().map(Peer::address).limit(MAX_SEEDS).toList();
    }
    Optional<Invitation> ticket =
        issuer.map(
            network ->
                network.invite(
                    name, grants.all(), Objects.requireNonNullElse(expires, USUAL_LIFETIME)));
    String text = new InvitationFile(name, pass, ticket, seeds).toText();
    if (file.toString().equals("-")) {
      terminal.write(text.getBytes(UTF_8));
    } else {
      PrivateFiles.create(file, text);
      terminal.print("%s", file);
    }
    terminal.note("Take it up on the other machine with `rondo join FILE`.");
    ticket.ifPresent(
        once ->
            terminal.note(
                "Whoever has it first can use it, once, until %s and while `rondo pki serve` runs.",
                once.expires()));
    if (pass.secret().isPresent()) {
      terminal.note("It holds the network's secret: whoever has it can join, read and write.");
    }
    if (seeds.stream().allMatch(NetworkOptions::isLoopback)) {
      terminal.note(
          "The members are on loopback, so it works only on this machine; see `rondo node --listen`.");
    }
    return Exit.DONE;
  }

  /** Throws unless {@code name} will do for a machine. */
  public static void checkName(String name) {
    checkArgument(
        name.matches("(?U)\\w[\\w.@-]{0,63}"),
        "a machine's name has up to 64 letters, digits and . _ @ -, not '%s'",
        name);
  }

  private Optional<NetworkCa> issuer(Pass pass, Terminal terminal) throws IOException {
    if (pass.machine().isPresent()) {
      Home home = home(terminal);
      if (!OwnCa.isIn(home)) {
        throw OwnCa.elsewhere(home);
      }
      return Optional.of(
          OwnCa.among(ca.open(home, terminal), home, pass.machine().get())
              .orElseThrow(() -> OwnCa.elsewhere(home)));
    }
    if (expires != null || !grants.all().isEmpty()) {
      throw Failure.badInput(
          "grants and expiry need a network that a CA runs; found one with `rondo pki init` in a new home");
    }
    return Optional.empty();
  }
}
