package io.rondo.proxy;

import static com.google.common.base.Preconditions.checkState;

import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.proxy.circuit.Relaying;
import io.rondo.proxy.circuit.Rings;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.http.Reactor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a member a relay of circuits. It sees who is before and after it, and nothing of what they
 * say. It has no thread and loads no library until the first requester comes.
 */
public final class Relay implements AutoCloseable {
  private final Node node;
  private final Supplier<Reactor> reactor;
  private final List<Registration> streams;
  private final Tenancy tenancy;
  private @Nullable Relaying relaying;
  private boolean closed;

  Relay(Node node, Supplier<Reactor> reactor) {
    this.reactor = reactor;
    this.node = node;
    streams =
        Stream.of(Role.ENTRY, Role.LISTS, Role.MIDDLE)
            .map(role -> node.accept(role.protocol(), stream -> relaying().accept(stream, role)))
            .toList();
    tenancy = new Tenancy(() -> node.joinOverlay(Rings.RELAYS));
  }

  /**
   * Starts relaying, and joins the ring of relays in the background.
   *
   * @throws IllegalStateException if the node is a client, or has a relay already
   */
  public static Relay start(Node member) {
    checkState(member.self().isMember(), "a client cannot be a relay");
    return new Relay(member, () -> new Reactor("rondo-relay"));
  }

  private synchronized Relaying relaying() {
    checkState(!closed, "the relay is closed");
    if (relaying == null) {
      relaying = new Relaying(node, reactor.get(), tenancy.ring());
    }
    return relaying;
  }

  /** Completes once requesters can find the relay. */
  public CompletableFuture<Void> ready() {
    return tenancy.ready();
  }

  /** Leaves the ring of relays, and breaks the circuits. The node goes on. */
  @Override
  public void close() {
    tenancy.close();
    streams.forEach(Registration::close);
    synchronized (this) {
      closed = true;
      if (relaying != null) {
        relaying.close();
      }
    }
  }
}
