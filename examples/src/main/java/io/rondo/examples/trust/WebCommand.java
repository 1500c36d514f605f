package io.rondo.examples.trust;

import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.ClientCommand;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.Home;
import io.rondo.pki.trust.Endorsement;
import io.rondo.pki.trust.WebOfTrust;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command on one web of trust. */
abstract class WebCommand extends ClientCommand {
  @Option(names = "--web", paramLabel = "NAME", description = "Which web (default 'default').")
  private String web = "default";

  record Shown(String id, int weight, String name, @Nullable String expires) {
    static Shown of(Endorsement endorsement) {
      return new Shown(
          endorsement.subject().toString(),
          endorsement.weight(),
          endorsement.name(),
          endorsement.expires() == null ? null : endorsement.expires().toString());
    }
  }

  static Identity identityIn(Home home) throws IOException {
    return home.identity("trust-identity");
  }

  /** Returns the identity that the user named, or else the home's. */
  final NodeId orOwn(@Nullable String named, Terminal terminal) throws IOException {
    return named != null ? NodeId.parse(named) : identityIn(home(terminal)).id();
  }

  final <T> T ask(Terminal terminal, Function<WebOfTrust, T> question) throws IOException {
    try (Node client = connect(terminal)) {
      return question.apply(WebOfTrust.on(client, web));
    }
  }

  /** One home's commands queue here, however many they are, where the ring would refuse some. */
  @SuppressWarnings("try") // The folder is only a lock.
  final <T> T change(Terminal terminal, Function<WebOfTrust, T> change) throws IOException {
    try (Node client = connect(terminal);
        Folder turn = home(terminal).await("trust")) {
      return change.apply(WebOfTrust.on(client, web));
    }
  }

  static Exit show(String field, List<Endorsement> endorsements, boolean json, Terminal terminal) {
    List<Shown> shown = endorsements.stream().map(Shown::of).toList();
    if (json) {
      terminal.printJson(Map.of(field, shown));
    } else {
      for (Shown each : shown) {
        terminal.print("%s", "%s %3d %s".formatted(each.id(), each.weight(), each.name()).strip());
      }
    }
    return Exit.DONE;
  }
}
