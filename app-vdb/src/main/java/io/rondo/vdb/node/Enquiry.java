package io.rondo.vdb.node;

import io.rondo.core.Membership;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.Protocol;
import io.rondo.vdb.Result;
import io.rondo.vdb.cluster.Admission;
import io.rondo.vdb.range.Locales;
import io.rondo.vdb.range.Packer;
import io.rondo.vdb.range.Unpacker;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query on its way to one of its table's VDB nodes: the owner of its hash, and the next two. */
public record Enquiry(
    String database, String sql, List<@Nullable Object> parameters, String locale) {
  static final Protocol<byte[], byte[]> PROTOCOL =
      new Protocol<>("vdb/query/1", byte[].class, byte[].class);

  private static final int NODES_OF_A_TABLE = 3;
  private static final int MAX_STEPS = 16;
  private static final int MAX_SQL_LENGTH = 64 << 10;

  /** Enough for a node that has yet to load its SQL engine. */
  private static final Duration PATIENCE = VdbNode.TIME_LIMIT.plusSeconds(3);

  /** It only steers: any VDB node can answer any query, and a wrong guess costs a colder cache. */
  private static final Pattern TABLE = Pattern.compile("(?i)\\bfrom\\s+([\\w.\"]+)");

  private static final Pattern QUERY = Pattern.compile("(?i)[\\s(]*(select|with|values|table)\\b");

  private static boolean isQuery(String sql) {
    return QUERY.matcher(sql).lookingAt();
  }

  /** Describes a query. */
  public static Enquiry of(String database, String sql, @Nullable Object... parameters) {
    return new Enquiry(database, sql, Arrays.asList(parameters), Locales.own());
  }

  static Enquiry read(byte[] request) {
    Unpacker in = new Unpacker(request);
    return new Enquiry(in.text(), in.text(), in.list(Values::read), in.text());
  }

  /** Returns a VDB node's answer, or none if the caller must go to the ranges itself. */
  public Optional<Result> putTo(Node node) {
    Admission.require(node, node.id());
    if (sql.length() > MAX_SQL_LENGTH || !isQuery(sql)) {
      return Optional.empty();
    }
    try {
      byte[] request =
          new Packer().text(database).text(sql).list(parameters, Values::write).text(locale).done();
      return chooseFor(node)
          .flatMap(
              peer -> Answer.read(node.request(peer.id(), PROTOCOL, request, PATIENCE).join()));
    } catch (CompletionException | IllegalArgumentException unanswered) {
      return Optional.empty();
    }
  }

  /** A caller's id says which of the table's nodes is its own, so that callers spread over them. */
  private Optional<Peer> chooseFor(Node node) {
    Matcher table = TABLE.matcher(sql);
    String name = table.find() ? table.group(1).toLowerCase(Locale.ROOT) : "";
    Predicate<NodeId> hosts = Admission.of(node).members();
    long position = Membership.positionOf(database + "/" + name);
    int skip = Math.floorMod(node.id().position(), NODES_OF_A_TABLE);
    for (int step = 0; step < MAX_STEPS; step++) {
      Peer next = node.lookup(position).join().owner();
      if (hosts.test(next.id()) && skip-- == 0) {
        return Optional.of(next);
      }
      position = next.position() + 1;
    }
    return Optional.empty();
  }
}
