package io.rondo.examples.sql;

import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.ClientCommand;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code rondo sql id}. */
@Command(name = "id", description = "Prints this client's line for the file of --sql-admit.")
final class IdCommand extends ClientCommand {
  @Mixin private IdentityOption identity = new IdentityOption();

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    terminal.print("client %s", identity.in(home(terminal)).id());
    return Exit.DONE;
  }
}
