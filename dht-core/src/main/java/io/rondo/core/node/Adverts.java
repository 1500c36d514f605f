package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.OverlaySpec;
import io.rondo.core.Registration;
import io.rondo.core.SetBucket;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.ring.Seeds;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an overlay is found: each member holds an expiring element of a set on the main ring. They
 * are the overlay's seeds, through which nodes join it and its halves find each other.
 */
final class Adverts {
  private static final String BUCKET = "rondo/overlays";
  private static final int SEEDS = 8;
  private static final Duration PERIOD = Duration.ofSeconds(5);

  /** Everyone reads the whole set, so a larger one is read less often. */
  private static final Duration PERIOD_A_MEMBER = Duration.ofMillis(100);

  final Seeds seeds;
  private final Loop loop;
  private final Calls calls;
  private final Peer self;
  private final OverlaySpec spec;
  private final SetBucket<Peer> sets;
  private final Alarm reader;
  private @Nullable CompletableFuture<Registration> own;
  private int known;
  private boolean withdrawn;

  Adverts(Participant node, Transport scoped, OverlaySpec spec) {
    loop = node.loop;
    calls = node.calls;
    // The same in every incarnation, so that a restart leaves no litter.
    self = new Peer(scoped.self().id(), scoped.self().address(), 0);
    this.spec = spec;
    sets = node.sets(BUCKET, Peer.class);
    seeds = Seeds.foundBy(scoped, this::read);
    reader = new Alarm(loop, this::reread);
    if (self.isMember()) {
      reader.within(loop.jitter(PERIOD));
    }
  }

  /** A member writes before it reads, so of two that start together one sees the other. */
  private CompletableFuture<List<Address>> read() {
    CompletableFuture<?> advertised = self.isMember() ? advertise() : completedFuture(true);
    return advertised
        .thenCompose(held -> sets.elements(spec.name()))
        .whenCompleteAsync((adverts, failure) -> {}, calls::post)
        .thenApply(this::choose);
  }

  CompletableFuture<Boolean> exist() {
    return sets.elements(spec.name()).thenApplyAsync(adverts -> !adverts.isEmpty(), calls::post);
  }

  private CompletableFuture<?> advertise() {
    if (withdrawn) {
      return failedFuture(new NodeClosedException("the overlay is closed"));
    }
    if (own == null || own.isCompletedExceptionally()) {
      own = sets.hold(spec.name(), self);
    }
    return own;
  }

  private List<Address> choose(List<Peer> adverts) {
    known = adverts.size();
    List<Peer> others = new ArrayList<>(adverts);
    others.removeIf(peer -> peer.id().equals(self.id()) || !spec.members().test(peer.id()));
    Collections.shuffle(others, new Random(loop.random().nextLong()));
    List<Address> chosen =
        Stream.concat(others.stream().limit(SEEDS), Stream.of(self))
            .filter(Peer::isMember)
            .map(Peer::address)
            .toList();
    if (chosen.isEmpty()) {
      throw new UnavailableException("the overlay '" + spec.name() + "' has no members");
    }
    return chosen;
  }

  private void reread() {
    loop.supervise(
        seeds
            .refresh()
            .whenComplete(
                (names, failure) ->
                    reader.within(loop.jitter(PERIOD.plus(PERIOD_A_MEMBER.multipliedBy(known))))));
  }

  void withdraw() {
    withdrawn = true;
    reader.stop();
    if (own != null) {
      loop.supervise(own.thenAccept(Registration::close));
    }
  }
}
