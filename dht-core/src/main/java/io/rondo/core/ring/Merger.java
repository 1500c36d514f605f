package io.rondo.core.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Notices that a ring has split, which no site can tell from its own links.
 *
 * <p>Now and then it asks someone who should be on this ring, a vanished neighbour, a seed or a
 * distant acquaintance, who owns this site's own position. Any answer but this site names a member
 * of another ring, or of another turn of a ring that winds twice; one introduction then merges
 * them.
 */
public final class Merger {
  private static final int MAX_REMEMBERED = 24;
  private static final Duration FIRST_PROBE = Duration.ofSeconds(1);
  private static final Duration SLOWEST_PROBE = Duration.ofSeconds(20);

  private final Transport transport;
  private final Loop loop;
  private final Ring ring;
  private final Seeds seeds;
  private final Terms terms;
  private final Finder finder;
  private final Supplier<Collection<Peer>> acquaintances;
  private final Map<NodeId, Probe> remembered = new LinkedHashMap<>();
  private final Probe routine;
  private boolean stopped;

  /** A check that repeats ever more slowly. */
  private final class Probe {
    final Backoff backoff = new Backoff(FIRST_PROBE, SLOWEST_PROBE);
    final Alarm alarm = new Alarm(loop, this::run);
    final Supplier<CompletableFuture<?>> check;

    Probe(Supplier<CompletableFuture<?>> check) {
      this.check = check;
    }

    void schedule() {
      alarm.within(loop.jitter(backoff.next()));
    }

    void run() {
      loop.supervise(check.get().whenComplete((result, failure) -> schedule()));
    }
  }

  /** Creates the merger, which starts once the site has joined. */
  public Merger(
      Transport transport,
      Ring ring,
      Seeds seeds,
      Terms terms,
      Finder finder,
      Supplier<Collection<Peer>> acquaintances) {
    this.transport = transport;
    this.loop = transport.loop();
    this.ring = ring;
    this.seeds = seeds;
    this.terms = terms;
    this.finder = finder;
    this.acquaintances = acquaintances;
    routine = new Probe(() -> CompletableFuture.allOf(askSeeds(), askAcquaintance()));
    ring.onChange(this::onChange);
  }

  /** Keeps checking on {@code peer} until it is found on this ring or newer ones displace it. */
  public void remember(Peer peer) {
    if (stopped) {
      return;
    }
    forget(peer.id());
    Probe probe = new Probe(() -> ask(peer).thenAccept(same -> forgetIf(same, peer)));
    remembered.put(peer.id(), probe);
    probe.schedule();
    if (remembered.size() > MAX_REMEMBERED) {
      forget(remembered.keySet().iterator().next());
    }
  }

  /** Ends all probing. */
  public void stop() {
    stopped = true;
    routine.alarm.stop();
    List.copyOf(remembered.keySet()).forEach(this::forget);
  }

  private void onChange(Neighbourhood before, Neighbourhood now) {
    Set<NodeId> present = now.members().stream().map(Peer::id).collect(Collectors.toSet());
    for (Peer peer : before.members()) {
      // One that newcomers merely pushed off the end of a list has not vanished.
      if (!present.contains(peer.id())
          && (now.covers(peer.position()) || transport.isSuspected(peer))) {
        remember(peer);
      }
    }
    present.forEach(this::forget);
    if (!routine.alarm.isSet()) {
      routine.schedule();
    }
  }

  private void forgetIf(boolean onThisRing, Peer peer) {
    if (onThisRing) {
      forget(peer.id());
    }
  }

  private void forget(NodeId id) {
    Probe probe = remembered.remove(id);
    if (probe != null) {
      probe.alarm.stop();
    }
  }

  /** A few seeds a time, so that a long list costs no more than a short one. */
  private CompletableFuture<?> askSeeds() {
    return Attempts.gather(seeds.names(), seeds::resolve)
        .thenCompose(
            resolved ->
                Attempts.gather(
                    sample(resolved.stream().flatMap(List::stream).toList(), 3),
                    address -> transport.identify(address).thenCompose(this::greetAndAsk)));
  }

  private CompletableFuture<?> askAcquaintance() {
    return Attempts.gather(sample(acquaintances.get(), 1), this::ask);
  }

  private CompletableFuture<Boolean> ask(Peer peer) {
    // By address: whoever is there now may be the same service, restarted with a new key.
    return transport.identify(peer.address()).thenCompose(this::greetAndAsk);
  }

  /** Says whether {@code peer} is on this ring. */
  private CompletableFuture<Boolean> greetAndAsk(Peer peer) {
    Peer self = transport.self();
    if (peer.id().equals(self.id())) {
      return completedFuture(true);
    }
    return transport
        .request(peer, Seeds.GREET, Seeds.Greeting.ASKING)
        .thenCompose(
            standing -> {
              terms.check(standing.terms(), peer);
              return finder.findVia(peer, self.position());
            })
        .thenApply(
            around -> {
              ring.introduce(around.self());
              return around.self().id().equals(self.id());
            });
  }

  private <T> List<T> sample(Collection<T> all, int count) {
    List<T> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, new Random(loop.random().nextLong()));
    return shuffled.subList(0, Math.min(count, shuffled.size()));
  }
}
