package io.rondo.examples.sql;

import io.rondo.core.Node;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.Identity;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.ClientCommand;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.SqlException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that works on one database. */
abstract class DatabaseCommand extends ClientCommand {
  // Not "required", which would have `sql import` give it twice.
  @Option(names = "--db", paramLabel = "NAME", description = "The database (required).")
  private @Nullable String name;

  @Option(names = "--create", description = "Create the database if there is none of that name.")
  private boolean create;

  @Mixin private AdmitOption admit = new AdmitOption();
  @Mixin private IdentityOption identity = new IdentityOption();

  abstract Exit run(Database database, Terminal terminal) throws IOException;

  Database open(Node client, String name) throws IOException {
    return create ? Databases.create(client, name) : Databases.open(client, name);
  }

  /** Does the work without opening the database, if it can, and says whether it did. */
  boolean runsAlone(Node client, String name, Terminal terminal) {
    return false;
  }

  /** Reads and checks what it can before the ring is asked. */
  void prepare(Terminal terminal) throws IOException {}

  @Override
  protected final Exit run(Terminal terminal) throws IOException {
    if (name == null) {
      throw Failure.badInput(
          "name the database with --db NAME, after the last word of the command");
    }
    prepare(terminal);
    try (Node client = admitted(terminal)) {
      if (!create && runsAlone(client, name, terminal)) {
        return Exit.DONE;
      }
      try (Database database = open(client, name)) {
        return run(database, terminal);
      }
    } catch (SqlException e) {
      throw explain("", e, adviceOn(e));
    }
  }

  private Node admitted(Terminal terminal) throws IOException {
    Optional<GroupRule> rule = admit.read(terminal);
    if (rule.isPresent()) {
      Identity own = identity.in(home(terminal));
      return connect(pass(terminal), terminal, builder -> builder.rule(rule.get()).identity(own));
    }
    if (pass(terminal).network().isOpen()) {
      throw Failure.badInput(
          "on an open network a database needs an admission rule: give --sql-admit FILE here and to its members");
    }
    return connect(terminal);
  }

  private static String adviceOn(SqlException e) {
    return switch (e.sqlState()) {
      case SqlException.NO_DATABASE -> "; --create makes it";
      case SqlException.DATABASE_EXISTS -> ", or first delete it with `rondo sql drop`";
      case SqlException.NOT_ADMITTED ->
          "; every file of --sql-admit needs the line that `rondo sql id` prints";
      case SqlException.UNAVAILABLE ->
          "\nIf its members were restored from backups, see `rondo sql restore`; if they are gone for good, `rondo sql recover`.";
      case SqlException.NO_RUNNING_COPY ->
          "\nStart any member that is left, or run `rondo sql restore --db NAME BACKUP`. Failing both, see --salvage.";
      default -> "";
    };
  }

  /** Trouble with the connection, other transactions or resources is not the statement's fault. */
  static Failure explain(String before, SqlException e, String after) {
    Exit exit =
        e.sqlState().matches("(08|28|40|53|57|58|XX).*") ? Exit.COULD_NOT_ASK : Exit.BAD_INPUT;
    return new Failure(exit, "%s%s (SQLSTATE %s)%s", before, e.getMessage(), e.sqlState(), after)
        .causedBy(e);
  }
}
