package io.rondo.vdb;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import io.rondo.vdb.cluster.Admission;
import io.rondo.vdb.cluster.Cluster;
import io.rondo.vdb.cluster.Dump;
import io.rondo.vdb.cluster.Host;
import io.rondo.vdb.cluster.Recut;
import io.rondo.vdb.cluster.Rescue;
import io.rondo.vdb.h2.SqlDatabase;
import io.rondo.vdb.h2.SqlLogic;
import io.rondo.vdb.node.Enquiry;
import io.rondo.vdb.node.OwnResult;
import io.rondo.vdb.node.VdbNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SQL databases on a ring. Calls block, and fail with {@link SqlException}.
 *
 * <pre>{@code
 * Databases.host(node, Hosting.inMemory()); // on each member
 * try (Database db = Databases.create(node, "towns"); Session sql = db.session()) {
 *   sql.execute("CREATE TABLE people(name VARCHAR PRIMARY KEY, town VARCHAR)");
 *   sql.execute("INSERT INTO people VALUES (?, ?)", "Tomo", "Saitama");
 * }
 * }</pre>
 */
public final class Databases {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.-]{1,63}");

  private Databases() {}

  /**
   * Has this member keep ranges and catalogs, and resume those that it has on disk. Call it once at
   * each start, and close the result with the node. It loads no SQL engine until a range comes.
   *
   * @throws IllegalStateException if the network is open and the node has no {@link #rule}, or if
   *     its rule does not count it among the members
   */
  @CanIgnoreReturnValue
  public static Registration host(Node node, Hosting hosting) {
    checkArgument(node.self().isMember(), "a client cannot host databases");
    Registration ranges = new Host(node, hosting, () -> SqlLogic.create());
    Registration queries = VdbNode.on(node);
    return () -> {
      queries.close();
      ranges.close();
    };
  }

  /**
   * Runs one statement, for a caller that will not run many. A small query is answered by a VDB
   * node of its table, so this node needs neither the catalog nor a SQL engine. For anything else
   * it opens the database, until the result is closed or read to its end.
   */
  public static Result execute(Node node, String name, String sql, @Nullable Object... parameters) {
    return Enquiry.of(checked(name), sql, parameters)
        .putTo(node)
        .orElseGet(() -> OwnResult.of(open(node, name), sql, parameters));
  }

  /**
   * Returns an admission rule, for {@link Node.Builder#rule(GroupRule)} on every node that hosts or
   * uses databases. An open network needs one; elsewhere, without one, every node is admitted.
   *
   * @param members who may hold ranges, and use the databases
   * @param clients who else may use them
   */
  public static GroupRule rule(Predicate<NodeId> members, Predicate<NodeId> clients) {
    return Admission.rule(members, clients);
  }

  /**
   * Opens a database after a majority of some range is gone for good. Each such range goes on from
   * the most advanced copy left. <b>What that copy lacks is lost</b>, even if it is only a part of
   * a transaction, and the missing members must stay down. A database that needs none of this is
   * opened as it is.
   *
   * <p>It fails with {@link SqlException#NO_RUNNING_COPY} rather than go on from a member's
   * {@linkplain Node#backup backup}, as each of those is of another moment. Use {@link #restore}
   * then.
   */
  public static Database recover(Node node, String name) {
    return SqlDatabase.of(Rescue.run(node, checked(name), false));
  }

  /**
   * As {@link #recover}, and takes members' backups too. <b>Any number of transactions may come
   * back in part.</b>
   */
  public static Database salvage(Node node, String name) {
    return SqlDatabase.of(Rescue.run(node, checked(name), true));
  }

  /** Returns the names of the databases whose catalogs this member has a copy of, in order. */
  public static List<String> catalogsOn(Node member) {
    return Host.databasesOn(member);
  }

  /**
   * Writes all of a database, as it is between two transactions, to a file that is replaced only
   * once it is whole. The database goes on serving.
   */
  public static void backUp(Node node, String name, Path file) throws IOException {
    Dump.write(Cluster.open(node, checked(name)), file);
  }

  /**
   * Makes a database of any name from what {@link #backUp} wrote. It takes the place of one whose
   * ranges are all lost or restored from members' backups, and fails with {@link
   * SqlException#DATABASE_EXISTS} if a member still runs any of them.
   */
  public static Database restore(Node node, String name, Path file) throws IOException {
    return SqlDatabase.of(Dump.restore(node, checked(name), file));
  }

  /** Opens a database, and fails with {@link SqlException#NO_DATABASE} if there is none. */
  public static Database open(Node node, String name) {
    return SqlDatabase.of(Cluster.open(node, checked(name)));
  }

  /** Opens a database, which is created if there is none. */
  public static Database create(Node node, String name) {
    return create(node, name, 1);
  }

  /**
   * As {@link #create(Node, String)}. If it is created, each of its tables starts with this many
   * ranges, and is never merged into fewer.
   */
  public static Database create(Node node, String name, int ranges) {
    Recut.checkCount(ranges);
    return SqlDatabase.of(Cluster.create(node, checked(name), ranges));
  }

  private static String checked(String name) {
    checkArgument(
        NAME.matcher(name).matches(),
        "a database's name has 1 to 63 letters, digits, '_', '.' or '-', got '%s'",
        name);
    return name;
  }
}
