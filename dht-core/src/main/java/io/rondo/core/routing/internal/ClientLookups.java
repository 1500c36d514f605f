package io.rondo.core.routing.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Sets;
import io.rondo.core.async.Futures;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.ring.Seeds;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A client's lookups. It asks a member that it has met, and goes back to the seeds if none is left.
 * The seeds may be long gone by then, so it keeps meeting members even while it looks nothing up,
 * and greets those that it has lost along with the seeds: they may only have restarted.
 */
public final class ClientLookups implements Lookups {
  private static final int MAX_KNOWN = 32;
  private static final Duration UPKEEP = Duration.ofSeconds(5);

  private final Transport transport;
  private final Seeds seeds;
  private final boolean open;
  private final Set<Peer> known = new LinkedHashSet<>();
  private final Set<Peer> lost = new LinkedHashSet<>();
  private final Alarm upkeep;
  private @Nullable CompletableFuture<Peer> greeting;

  /** Creates the lookups of a client, which on an {@code open} network trusts no one path. */
  public ClientLookups(Transport transport, Seeds seeds, boolean open) {
    this.transport = transport;
    this.seeds = seeds;
    this.open = open;
    upkeep = new Alarm(transport.loop(), this::meetNeighbours);
  }

  @Override
  public CompletableFuture<Found> find(long position, boolean withNeighbours) {
    CompletableFuture<Found> found =
        open ? CrossCheck.find(transport, position, this::send) : send(Find.of(position, true));
    return found.thenApply(
        answer -> {
          answer.around().members().forEach(this::meet);
          if (seeds.areFixed()) {
            upkeep.within(UPKEEP);
          }
          return answer;
        });
  }

  /** On an open network a lookup reaches its owner, so a wary client looks for one it has met. */
  private void meetNeighbours() {
    Peer around =
        transport.avoided().isEmpty()
            ? transport.self()
            : welcome().stream().filter(this::isConnected).findFirst().orElse(transport.self());
    transport
        .loop()
        .supervise(
            find(around.position(), true)
                .whenComplete(
                    (found, failure) -> {
                      if (failure == null) {
                        found.around().members().forEach(this::makeRoomFor);
                      } else if (!(Futures.cause(failure) instanceof NodeClosedException)) {
                        upkeep.within(UPKEEP);
                      }
                    }));
  }

  /**
   * Members that were met and never asked would otherwise stay, dead or alive, and fill the set.
   */
  private void makeRoomFor(Peer member) {
    if (!known.contains(member)) {
      known.stream().filter(old -> !isConnected(old)).findFirst().ifPresent(known::remove);
      meet(member);
    }
  }

  /** A member that has a connection comes first: that saves a dial, and tells no one new of us. */
  private CompletableFuture<Found> send(Find find) {
    known.stream().filter(transport::isSuspected).toList().forEach(this::lose);
    Collection<Peer> choice = welcome();
    Peer member =
        choice.stream()
            .filter(peer -> find.isInLane(peer) && isConnected(peer))
            .findFirst()
            .or(() -> choice.stream().filter(find::isInLane).findFirst())
            .or(() -> choice.stream().findFirst())
            .orElse(null);
    if (member == null) {
      if (greeting == null || greeting.isDone()) {
        if (seeds.areFixed()) {
          seeds.recall(lost.stream().filter(this::isWelcome).toList());
        }
        greeting = seeds.anyMember();
      }
      return greeting.thenCompose(
          seed -> {
            meet(seed);
            return transport.request(seed, Find.RPC, find);
          });
    }
    return Futures.recover(
        transport.request(member, Find.RPC, find),
        failure -> {
          lose(member);
          return failure instanceof NodeClosedException ? failedFuture(failure) : send(find);
        });
  }

  private Collection<Peer> welcome() {
    return Sets.filter(known, this::isWelcome);
  }

  private boolean isWelcome(Peer member) {
    return !transport.avoided().contains(member.id());
  }

  private boolean isConnected(Peer member) {
    return transport.connected(member.id()) != null;
  }

  private void lose(Peer member) {
    known.remove(member);
    lost.remove(member);
    lost.add(member);
    if (lost.size() > MAX_KNOWN) {
      lost.remove(lost.iterator().next());
    }
  }

  private void meet(Peer member) {
    if (known.size() < MAX_KNOWN) {
      known.add(member);
    }
  }
}
