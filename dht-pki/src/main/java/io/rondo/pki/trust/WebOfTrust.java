package io.rondo.pki.trust;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.cache.CacheBuilder;
import io.rondo.core.Buckets;
import io.rondo.core.Signed;
import io.rondo.core.SignedBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.UnreadableValueException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;

/**
 * Who vouches for whom, with no authority above them. Any thread may use it.
 *
 * <p>All of an identity's endorsements are one signed record, so nobody else can add to them or
 * hide one of them, and a step through the web is one read. Changes take turns, and those through
 * one instance keep the order of the calls.
 */
public final class WebOfTrust {
  /** The most endorsements that one identity may have standing. */
  public static final int MAX_ENDORSEMENTS = 5000;

  /** The longest path that may be asked for. */
  public static final int MAX_DEPTH = 64;

  private static final int REMEMBERED_ENDORSEMENTS = 200_000;

  /** The stored form. A record that breaks these rules is unreadable. */
  record Slate(List<Endorsement> endorsements) {
    Slate {
      endorsements = List.copyOf(endorsements);
      if (endorsements.size() > MAX_ENDORSEMENTS) {
        throw new LimitExceededException(
            "an identity may have " + MAX_ENDORSEMENTS + " endorsements; revoke one first");
      }
    }
  }

  private final SignedBucket<Slate> slates;
  private final String name;
  private final InstantSource clock;
  private final Turns turns;
  private final ConcurrentMap<NodeId, CompletableFuture<Boolean>> lastCalls =
      new ConcurrentHashMap<>();

  /** So that replicas cannot bring back an endorsement that has been seen revoked. */
  private final ConcurrentMap<NodeId, Signed<Slate>> newest =
      CacheBuilder.newBuilder()
          .maximumWeight(REMEMBERED_ENDORSEMENTS)
          .<NodeId, Signed<Slate>>weigher((id, slate) -> 1 + slate.value().endorsements().size())
          .build()
          .asMap();

  private WebOfTrust(Buckets ring, String name, InstantSource clock) {
    checkArgument(!name.isBlank(), "a web of trust needs a name");
    slates = ring.signed("rondo/trust", Slate.class);
    turns = new Turns(ring, name, clock);
    this.name = name;
    this.clock = clock;
  }

  /** Opens the web of this name. An endorsement counts only in the web that it was made in. */
  public static WebOfTrust on(Buckets ring, String name) {
    return on(ring, name, InstantSource.system());
  }

  /** As {@link #on(Buckets, String)}, with the clock by which endorsements lapse. */
  public static WebOfTrust on(Buckets ring, String name, InstantSource clock) {
    return new WebOfTrust(ring, name, clock);
  }

  /** Publishes an endorsement, in place of any that {@code endorser} has of the same subject. */
  public CompletableFuture<Void> endorse(Identity endorser, Endorsement endorsement) {
    checkArgument(!endorsement.subject().equals(endorser.id()), "nobody can endorse themselves");
    return change(
            endorser,
            standing -> {
              standing.removeIf(old -> old.subject().equals(endorsement.subject()));
              return standing.add(endorsement);
            })
        .thenAccept(changed -> {});
  }

  /** Takes an endorsement back, and says whether there was one. */
  public CompletableFuture<Boolean> revoke(Identity endorser, NodeId subject) {
    return change(endorser, standing -> standing.removeIf(old -> old.subject().equals(subject)));
  }

  private CompletableFuture<Boolean> change(Identity endorser, Predicate<List<Endorsement>> edit) {
    CompletableFuture<Boolean> call = new CompletableFuture<>();
    CompletableFuture<Boolean> before = lastCalls.put(endorser.id(), call);
    return (before == null ? completedFuture(true) : before)
        .thenCompose(ready -> turns.take(endorser, () -> rewrite(endorser, edit)))
        .whenComplete(
            (changed, failure) -> {
              lastCalls.remove(endorser.id(), call);
              call.complete(true);
            })
        .copy(); // A caller who cancels must not hold up the next.
  }

  private CompletableFuture<Boolean> rewrite(Identity endorser, Predicate<List<Endorsement>> edit) {
    return read(endorser.id())
        .thenCompose(
            standing -> {
              List<Endorsement> edited = new ArrayList<>(standing);
              return edit.test(edited)
                  ? write(endorser, new Slate(edited))
                  : completedFuture(false);
            });
  }

  private CompletableFuture<Boolean> write(Identity endorser, Slate slate) {
    return slates
        .put(endorser, name, slate)
        .thenApply(
            sequence -> {
              newest.merge(endorser.id(), new Signed<>(slate, sequence), WebOfTrust::later);
              return true;
            });
  }

  private static Signed<Slate> later(Signed<Slate> one, Signed<Slate> other) {
    return one.sequence() > other.sequence() ? one : other;
  }

  /**
   * Returns the endorsements that {@code endorser} has standing. One who signs nonsense has none,
   * and so cannot spoil the searches that pass through it.
   */
  public CompletableFuture<List<Endorsement>> endorsementsBy(NodeId endorser) {
    return read(endorser)
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof UnreadableValueException
                    ? completedFuture(List.of())
                    : failedFuture(failure));
  }

  private CompletableFuture<List<Endorsement>> read(NodeId endorser) {
    return slates
        .get(endorser, name)
        .thenApply(
            found -> {
              Instant now = clock.instant();
              return found.map(read -> newest.merge(endorser, read, WebOfTrust::later)).stream()
                  .flatMap(slate -> slate.value().endorsements().stream())
                  .filter(each -> each.standsAt(now) && !each.subject().equals(endorser))
                  .toList();
            });
  }

  /**
   * Returns a shortest chain of at most {@code depth} endorsements from one identity to another:
   * the first is {@code from}'s, and the last is of {@code to}. It fails rather than answer "none"
   * if a part of the web could not be read.
   */
  public CompletableFuture<Optional<List<Endorsement>>> path(NodeId from, NodeId to, int depth) {
    return new Crawl(this::endorsementsBy, List.of(from), depth, to)
        .run()
        .thenApply(graph -> graph.pathTo(to));
  }

  /**
   * Reads all that lies within {@code depth} endorsements of {@code roots}. It fails with a {@link
   * LimitExceededException} past 100,000 identities or two million endorsements.
   */
  public CompletableFuture<TrustGraph> explore(Collection<NodeId> roots, int depth) {
    return new Crawl(this::endorsementsBy, roots, depth, null).run();
  }
}
