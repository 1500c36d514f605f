package io.rondo.core.agreement.internal;

import io.rondo.core.error.RefusedException;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.SigningKey;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies a node's {@link GroupRule}s. Anyone can write to the {@link Directory}, so under a rule a
 * listing counts only with the seal of a node that the rule admits.
 *
 * @param rules finds the rule for the name or the type of a group
 */
public record Doorkeeper(Identity self, Function<String, Optional<GroupRule>> rules) {
  private static final String PURPOSE = "rondo group listing";

  /** A node's public key, and its signature. */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  record Seal(byte[] key, byte[] signature) {}

  boolean guards(String name) {
    return rules.apply(name).isPresent();
  }

  boolean mayHold(String name, NodeId id) {
    return rules.apply(name).map(rule -> rule.members().test(id)).orElse(true);
  }

  boolean mayUse(String name, NodeId id) {
    return rules.apply(name).map(rule -> rule.admits(id)).orElse(true);
  }

  void requireUser(String name, NodeId id) {
    if (!mayUse(name, id)) {
      throw refusal("the rule for group '%s' does not admit node %s".formatted(name, id));
    }
  }

  /** A type that is under a rule must not be had without it, by way of another name. */
  void requireFit(String name, String type) {
    if (!mayHold(name, self.id())) {
      throw refusal("the rule for group '%s' does not let %s hold it".formatted(name, self.id()));
    }
    if (guards(type) && !rules.apply(type).equals(rules.apply(name))) {
      throw refusal("the rule for type '%s' does not cover the name '%s'".formatted(type, name));
    }
  }

  private static RefusedException refusal(String why) {
    return new RefusedException(RefusedException.Reason.NOT_ADMITTED, why);
  }

  Seal seal(byte[] content) {
    return new Seal(self.encodedPublicKey(), self.sign(PURPOSE, content));
  }

  static boolean isSealed(byte[] content, @Nullable Seal seal, Predicate<NodeId> author) {
    if (seal == null) {
      return false;
    }
    SigningKey key = SigningKey.fromBytes(seal.key());
    return author.test(key.id()) && key.verifies(PURPOSE, content, seal.signature());
  }
}
