package io.rondo.core.identity;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.function.Predicate;

/**
 * Keeps some agreement groups and token groups to some of a network's nodes. All of those nodes
 * should be given the same rule.
 *
 * <p>Each node applies its own rule to everyone it deals with there. The predicates run for every
 * message, on the node's own thread among others, so they must be quick and must not block or
 * throw.
 *
 * @param prefix how the names of the groups start, and the types that only such groups may have
 * @param members who may hold a copy of such a group, or be in such a token group
 * @param clients who else may create, use, move and delete such an agreement group
 */
public record GroupRule(String prefix, Predicate<NodeId> members, Predicate<NodeId> clients) {
  /** Checks the prefix. */
  public GroupRule {
    checkArgument(!prefix.isEmpty(), "a rule for groups needs a prefix");
    requireNonNull(members, "members");
    requireNonNull(clients, "clients");
  }

  /** Says whether a node may use the groups, as a member or as a client. */
  public boolean admits(NodeId id) {
    return members.test(id) || clients.test(id);
  }
}
