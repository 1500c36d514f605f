package io.rondo.examples.atomic;

import io.rondo.core.Node;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.Agreements;
import io.rondo.core.agreement.Atomics;
import io.rondo.core.agreement.GroupConflictException;
import io.rondo.core.agreement.GroupId;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.ClientCommand;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Parameters;

/** A command on the group of one name. */
abstract class NamedGroupCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The group.")
  String name = "";

  abstract Exit run(Agreements agreements, Terminal terminal) throws IOException;

  @Override
  protected final Exit run(Terminal terminal) throws IOException {
    try (Node client = connect(terminal)) {
      return run(client.agreements(), terminal);
    } catch (CompletionException e) {
      if (e.getCause() instanceof GroupConflictException conflict) {
        throw new Failure(
                Exit.COULD_NOT_ASK,
                "%s, with `rondo atomic delete NAME#NUMBER`",
                conflict.getMessage())
            .causedBy(e);
      }
      throw e;
    }
  }

  final Atomics atomics(Agreements agreements) {
    return agreements.findAtomics(name).join().orElseThrow(this::missing);
  }

  /** Finds a group of any type, by its name or else by its id. */
  final AgreementGroup group(Agreements agreements) {
    return agreements
        .find(name)
        .join()
        .or(
            () ->
                Optional.of(name)
                    .filter(id -> id.matches("(?s).+#\\p{XDigit}{16}"))
                    .map(GroupId::parse)
                    .filter(id -> exists(agreements, id))
                    .map(agreements::open))
        .orElseThrow(this::missing);
  }

  private static boolean exists(Agreements agreements, GroupId id) {
    try {
      return agreements.find(id.name()).join().filter(only -> only.id().equals(id)).isPresent();
    } catch (CompletionException e) {
      if (e.getCause() instanceof GroupConflictException conflict) {
        return conflict.groups().contains(id);
      }
      throw e;
    }
  }

  private Failure missing() {
    return new Failure(
        Exit.COULD_NOT_ASK, "there is no group '%s'; `rondo atomic create` makes one", name);
  }
}
