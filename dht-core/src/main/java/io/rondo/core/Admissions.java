package io.rondo.core;

import io.rondo.core.error.RefusedException;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * What a node knows of who is let in. Any thread may use it.
 *
 * <p>Only a network {@linkplain Network#runBy run by a CA} has credentials. Where each node signs
 * its own certificate, nobody has one and nobody is ever revoked.
 */
public interface Admissions {
  /** Says whether anyone can join this node's network. */
  boolean isOpen();

  /** Returns the rule that this node was built with for groups of this name, if any. */
  Optional<GroupRule> ruleFor(String group);

  /**
   * Returns the credential of this node, or of one that it is connected to, directly or through a
   * relay, as is the other end of a request or a stream. Any other has none, and nor has one whose
   * certificate is revoked, expired or of unknown status. It does not block.
   */
  Optional<Credential> credentialOf(NodeId id);

  /**
   * Returns what the CA says in a {@linkplain Credential#chain chain} that someone has passed on,
   * if it would let that node in now. It checks signatures on the caller's thread, and sends
   * nothing.
   */
  Optional<Credential> credentialIn(List<X509Certificate> chain);

  /** Says whether a CA runs the network, and so whether a node without a grant lacks it. */
  boolean hasCa();

  /**
   * Tells {@code listener} once of each node that is revoked from now on: this one, one that is
   * connected, or one of the last 4,096 that were. Its connections and streams have ended by then.
   */
  CompletableFuture<Registration> watchRevocations(Consumer<Credential> listener);

  /**
   * Asks something of the {@link Registrar} of the member at {@code HOST:PORT} without being let
   * in, as a machine does that has an invitation and no certificate yet. It fails with a {@link
   * RefusedException} if the registrar gives no answer.
   *
   * @throws IllegalStateException if no CA runs the network
   */
  CompletableFuture<byte[]> petition(String address, byte[] petition);
}
