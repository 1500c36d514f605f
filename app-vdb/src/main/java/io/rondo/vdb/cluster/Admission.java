package io.rondo.vdb.cluster;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.core.Node;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import io.rondo.vdb.SqlException;
import java.util.Optional;
import java.util.function.Predicate;

/** Who may hold and use databases, by the rule that a node was built with. */
public final class Admission {
  private static final GroupRule EVERYONE = rule(id -> true, id -> true);

  private Admission() {}

  /** Returns a rule that covers every group of every database. */
  public static GroupRule rule(Predicate<NodeId> members, Predicate<NodeId> clients) {
    return new GroupRule(Cluster.PREFIX, members, clients);
  }

  /** Returns a node's rule. Only a network that is itself closed can do without one. */
  public static GroupRule of(Node node) {
    Optional<GroupRule> rule = node.admissions().ruleFor(Cluster.PREFIX);
    checkState(
        rule.isPresent() || !node.admissions().isOpen(),
        "on an open network a database needs an admission rule: build the node with Databases.rule");
    return rule.orElse(EVERYONE);
  }

  /** Refuses a node that the rule of {@code node} does not admit. */
  public static void require(Node node, NodeId caller) {
    if (!of(node).admits(caller)) {
      throw new SqlException(
          SqlException.NOT_ADMITTED, "the rule for databases does not admit node " + caller);
    }
  }
}
