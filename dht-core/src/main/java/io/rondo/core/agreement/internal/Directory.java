package io.rondo.core.agreement.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.agreement.GroupConflictException;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.Entry;
import io.rondo.core.store.Key;
import io.rondo.core.store.Operations;
import io.rondo.core.store.Outcome;
import io.rondo.core.store.Selection;
import io.rondo.core.store.Slice;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Cbor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the store knows of groups: under each name, a set of listings. */
final class Directory {
  private static final byte[] BUCKET = Key.prefixOf(Key.Kind.SET, "rondo/groups");
  private static final Cbor<Listing> FORMAT = new Cbor<>(Listing.class);
  private static final Duration CLAIM_LIFETIME = Duration.ofSeconds(8);
  private static final Duration DELETION_LIFETIME = Duration.ofDays(365);

  enum State {
    /** Someone is about to found it. */
    CLAIMED,
    LIVE,
    /** Has an element of its own, which a leader that has not heard yet cannot overwrite. */
    DELETED
  }

  /** One group, and where its seats were last, the leader's first. Under a rule it has a seal. */
  record Listing(
      GroupId id, String type, State state, List<Peer> peers, Doorkeeper.@Nullable Seal seal) {
    Listing(GroupId id, String type, State state, List<Peer> peers) {
      this(id, type, state, peers, null);
    }

    byte[] content() {
      return FORMAT.toBytes(new Listing(id, type, state, peers));
    }
  }

  /** All that a name has. */
  record Listings(List<Listing> all) {
    boolean isDeleted(GroupId id) {
      return all.stream().anyMatch(each -> each.state == State.DELETED && each.id.equals(id));
    }

    List<Listing> in(State state) {
      return all.stream().filter(each -> each.state == state && !isDeleted(each.id)).toList();
    }

    List<Peer> peersOf(GroupId id) {
      return in(State.LIVE).stream()
          .filter(each -> each.id.equals(id))
          .flatMap(each -> each.peers.stream())
          .toList();
    }

    /** Returns the live group, and throws if there are several. */
    Optional<Listing> only() {
      if (in(State.LIVE).size() > 1) {
        throw conflict();
      }
      return in(State.LIVE).stream().findFirst();
    }

    GroupConflictException conflict() {
      return new GroupConflictException(in(State.LIVE).stream().map(Listing::id).toList());
    }
  }

  private final Operations operations;
  private final Loop loop;
  private final Doorkeeper door;

  Directory(Surroundings around) {
    operations = around.operations();
    loop = around.loop();
    door = around.door();
  }

  CompletableFuture<Listings> read(String name) {
    return collect(name, Key.of(BUCKET, name).elements(), new ArrayList<>());
  }

  private CompletableFuture<Listings> collect(
      String name, Selection selection, List<Listing> found) {
    AtomicReference<Slice> read = new AtomicReference<>();
    return Outcome.of(outcome -> operations.scan(selection, read::set, outcome))
        .thenCompose(
            none -> {
              Slice slice = requireNonNull(read.get());
              for (Entry entry : slice.entries()) {
                if (entry.isLiveAt(loop.wallMillis())) {
                  byte[] bytes = entry.bytes();
                  byte[] value = Arrays.copyOfRange(bytes, entry.valueOffset(), bytes.length);
                  if (door.guards(name)) {
                    vouched(name, value).ifPresent(found::add);
                  } else {
                    found.add(FORMAT.fromBytes(value));
                  }
                }
              }
              Selection rest = selection.past(slice.reached());
              return rest == null
                  ? completedFuture(new Listings(found))
                  : collect(name, rest, found);
            });
  }

  /**
   * Returns the listing if the name's rule admits its author, and without any peer that it bars.
   */
  private Optional<Listing> vouched(String name, byte[] value) {
    try {
      Listing listing = FORMAT.fromBytes(value);
      Predicate<NodeId> author =
          id -> listing.state == State.LIVE ? door.mayHold(name, id) : door.mayUse(name, id);
      if (!listing.id.name().equals(name)
          || !Doorkeeper.isSealed(listing.content(), listing.seal, author)) {
        return Optional.empty();
      }
      List<Peer> holders =
          listing.peers.stream().filter(peer -> door.mayHold(name, peer.id())).toList();
      return Optional.of(new Listing(listing.id, listing.type, listing.state, holders));
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }

  CompletableFuture<Boolean> claim(GroupId id) {
    return write(entryOf(new Listing(id, "", State.CLAIMED, List.of())), CLAIM_LIFETIME);
  }

  CompletableFuture<Boolean> publish(GroupId id, String type, List<Peer> peers) {
    return write(entryOf(new Listing(id, type, State.LIVE, peers)));
  }

  /** Removes a claim or a live listing. */
  CompletableFuture<Boolean> withdraw(GroupId id) {
    return write(Entry.tombstone(keyOf(id, State.LIVE)));
  }

  CompletableFuture<Boolean> delete(GroupId id) {
    door.requireUser(id.name(), door.self().id());
    return write(entryOf(new Listing(id, "", State.DELETED, List.of())), DELETION_LIFETIME)
        .thenCompose(marked -> withdraw(id));
  }

  private Entry entryOf(Listing listing) {
    Doorkeeper.Seal seal = door.guards(listing.id.name()) ? door.seal(listing.content()) : null;
    return Entry.of(
        keyOf(listing.id, listing.state),
        FORMAT.toBytes(new Listing(listing.id, listing.type, listing.state, listing.peers, seal)));
  }

  private static Key keyOf(GroupId id, State state) {
    return Key.of(BUCKET, id.name())
        .element((id + (state == State.DELETED ? "-" : "")).getBytes(UTF_8));
  }

  private CompletableFuture<Boolean> write(Entry entry, Duration lifetime) {
    return write(entry.expiringAt(loop.wallMillis() + lifetime.toMillis()));
  }

  private CompletableFuture<Boolean> write(Entry entry) {
    return Outcome.of(outcome -> operations.write(entry, outcome)).thenApply(none -> true);
  }
}
