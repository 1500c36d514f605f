package io.rondo.examples.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.Node;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import io.rondo.vdb.pg.Script;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rondo sql}. */
@Command(
    name = "sql",
    description = "Runs SQL from -c, a file or standard input. A script stops at its first error.",
    footer = {
      "%nExamples:",
      "  rondo sql --db shop --create -c 'create table towns(name text primary key, people int)'",
      "  rondo sql --db shop --csv -c 'select * from towns' > towns.csv"
    },
    subcommands = {
      ImportCommand.class,
      ServeCommand.class,
      RestoreDatabaseCommand.class,
      RecoverCommand.class,
      DropCommand.class,
      IdCommand.class
    })
public final class SqlCommand extends DatabaseCommand {
  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      description = "Statements to run.")
  private @Nullable String command;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A script in UTF-8.")
  private @Nullable Path file;

  @Option(names = "--csv", description = "Print a header and the rows as CSV.")
  private boolean csv;

  @Mixin private CellOptions cells = new CellOptions();

  @Override
  void prepare(Terminal terminal) {
    if (command != null && file != null) {
      throw Failure.badInput("give -c or -f, not both");
    }
  }

  /** A lone query goes to a VDB node, which saves starting a SQL engine here. */
  @Override
  boolean runsAlone(Node client, String name, Terminal terminal) {
    List<Script.Piece> pieces = command == null ? List.of() : new Script(command).statements();
    if (pieces.size() != 1 || !pieces.get(0).sql().matches("(?is)(select|with)\\b[^\\\\]*")) {
      return false;
    }
    try (Result result = Databases.execute(client, name, pieces.get(0).sql())) {
      new Printer(terminal, csv, cells).print(result);
    }
    return true;
  }

  @Override
  @SuppressWarnings("SystemConsoleNull") // Java 17 has no isTerminal.
  Exit run(Database database, Terminal terminal) throws IOException {
    boolean interactive =
        command == null && file == null && terminal.in() == System.in && System.console() != null;
    try (Session session = database.session();
        BufferedReader input = new BufferedReader(input(terminal))) {
      new SqlShell(database, session, new Printer(terminal, csv, cells), terminal, interactive)
          .run(input);
      return Exit.DONE;
    } catch (CharacterCodingException e) {
      throw Failure.badInput("the script is not UTF-8 text; save it as UTF-8").causedBy(e);
    }
  }

  private java.io.Reader input(Terminal terminal) throws IOException {
    return command != null
        ? new StringReader(command)
        : new InputStreamReader(
            file == null ? terminal.in() : terminal.open(file), UTF_8.newDecoder());
  }
}
