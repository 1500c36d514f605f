package io.rondo.examples;

import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Shell;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code rondo completion}. */
@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in bash and zsh.",
    footer = {"%nExample, for ~/.bashrc or ~/.zshrc:", "  source <(rondo completion)"})
final class CompletionCommand extends Subcommand {
  @Override
  protected Exit run(Terminal terminal) {
    terminal.print("%s", AutoComplete.bash("rondo", Shell.parserOf(new Rondo(), Rondo.COMMANDS)));
    return Exit.DONE;
  }
}
