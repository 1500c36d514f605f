package io.rondo.core.agreement.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.GroupSpec;
import io.rondo.core.agreement.Snapshot;
import io.rondo.core.agreement.raft.Point;
import io.rondo.core.agreement.raft.Raft;
import io.rondo.core.agreement.raft.Roster;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.async.Futures;
import io.rondo.core.error.HandlerException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.transport.Peer;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One try at creating a group. The creator prepares a replica on one member, claims the name, and
 * reads the name back. Store majorities intersect, so of several that claim at once at most one
 * sees itself alone; only that one offers the founding snapshot, and its leader then lists it.
 */
final class Founding {
  private final Surroundings around;
  private final Directory directory;
  private final GroupSpec spec;
  private final GroupId id;
  private boolean offered;
  private boolean claimed;

  Founding(Surroundings around, Directory directory, GroupSpec spec) {
    this.around = around;
    this.directory = directory;
    this.spec = spec;
    id = newId(around, spec.name());
  }

  static GroupId newId(Surroundings around, String name) {
    Hasher founder = Hashing.sha256().newHasher().putBytes(around.self().id().toBytes());
    return new GroupId(name, founder.putLong(around.loop().random().nextLong()).hash().asLong());
  }

  /** Returns the name's listings once there is a live one, whoever made it. */
  CompletableFuture<Directory.Listings> run() {
    around.door().requireUser(spec.name(), around.self().id());
    return around
        .facilities()
        .persist(this::findFounder)
        .thenCompose(this::prepare)
        .thenCompose(offer -> around.facilities().persist(() -> contend(offer)));
  }

  private CompletableFuture<Seat> findFounder() {
    return around
        .siteOf(spec.name(), site -> true)
        .thenCompose(
            near ->
                Futures.recover(
                    adoptAmong(Stream.concat(spec.members().stream(), near.candidates().stream())),
                    none ->
                        around
                            .siteOf(spec.name(), site -> false)
                            .thenCompose(far -> adoptAmong(far.candidates().stream()))));
  }

  private CompletableFuture<Seat> adoptAmong(Stream<Peer> members) {
    Iterator<Peer> admitted =
        members.filter(peer -> around.door().mayHold(spec.name(), peer.id())).iterator();
    return admitted.hasNext() ? adopt(admitted) : pending("its rule lets no member hold it");
  }

  private CompletableFuture<Seat> adopt(Iterator<Peer> members) {
    return Futures.recover(
        around
            .transport()
            .request(members.next(), Errands.ADOPT, new Errands.Adopt(id, spec.type())),
        failure ->
            members.hasNext()
                ? adopt(members)
                : failedFuture(
                    new UnavailableException(
                        "no member would take group '%s': %s"
                            .formatted(spec.name(), failure.getMessage()))));
  }

  /** Sends the founder its first image, and returns the way to offer it. */
  private CompletableFuture<Supplier<CompletableFuture<Boolean>>> prepare(Seat founder) {
    Shipment shipment = new Shipment(around, id.number(), founder.peer(), founder.id());
    Point start = new Point(1, 1, 0, new Roster(List.of(founder.promoted()), spec.members()));
    Snapshot state = spec.initialState();
    Image.Content content = state == null ? Image.Content.BLANK : Image.Content.STATE;
    return PageWriter.write(
            around, new Sessions().toBytes(), state == null ? out -> {} : state, shipment::sendPage)
        .exceptionallyCompose(failure -> failedFuture(explain(Futures.cause(failure))))
        .thenApply(
            pages ->
                () ->
                    shipment.offer(Raft.NOBODY, start.term(), new Image(start, content, 0, pages)));
  }

  private RondoException explain(Throwable failure) {
    RondoException routine =
        Iterables.getFirst(
            Iterables.filter(Throwables.getCausalChain(failure), RondoException.class), null);
    return routine != null
        ? new UnavailableException(
            "cannot found group '%s': %s".formatted(spec.name(), routine.getMessage()))
        : new HandlerException(
            "the initial state of '%s' could not be written: %s".formatted(spec.name(), failure));
  }

  private CompletableFuture<Directory.Listings> contend(
      Supplier<CompletableFuture<Boolean>> offer) {
    return directory
        .read(spec.name())
        .thenCompose(
            listings -> {
              List<Directory.Listing> rivals =
                  listings.in(Directory.State.CLAIMED).stream()
                      .filter(claim -> !claim.id().equals(id))
                      .toList();
              if (!listings.in(Directory.State.LIVE).isEmpty()) {
                return withdraw().thenApply(done -> listings);
              } else if (offered) {
                return pending("its founder has not listed it");
              } else if (!rivals.isEmpty()) {
                // The lowest keeps its claim while the others withdraw, so that one wins.
                boolean lowest =
                    rivals.stream().allMatch(claim -> id.number() < claim.id().number());
                return (lowest ? completedFuture(true) : withdraw())
                    .thenCompose(done -> pending("another node is creating it"));
              } else if (claimed && listings.in(Directory.State.CLAIMED).size() == 1) {
                offered = true;
                return offer.get().thenCompose(taken -> contend(offer));
              }
              boolean first = !claimed;
              claimed = true;
              return directory
                  .claim(id)
                  .thenCompose(done -> first ? contend(offer) : pending("the claim has lapsed"));
            });
  }

  private CompletableFuture<Boolean> withdraw() {
    if (!claimed || offered) {
      return completedFuture(true);
    }
    claimed = false;
    return directory.withdraw(id);
  }

  private <T> CompletableFuture<T> pending(String why) {
    return failedFuture(
        new UnavailableException("group '%s' is not there yet: %s".formatted(spec.name(), why)));
  }
}
