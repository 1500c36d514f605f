package io.rondo.sns.community;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.rondo.core.async.Futures;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Keyrings.Outline;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Readers;
import io.rondo.sns.record.Tasks;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A closed community's keys, which are a keyring of its administrator.
 *
 * <p>Only the administrator's devices can replace that key, and they may be off when a member goes
 * or loses a device. A writer who finds it sealed to anyone who is gone uses an interim keyring of
 * their own. The administrator takes those keys in later, so that newcomers have them too.
 */
final class CommunityKeys {
  /** Of one member's at one time, so that nobody can fill the administrator's keyring at once. */
  private static final int MOST_INTERIM_KEYS = 64;

  private final Foundation foundation;
  private final Rosters rosters;

  CommunityKeys(Foundation foundation, Rosters rosters) {
    this.foundation = foundation;
    this.rosters = rosters;
  }

  /** Returns a key that only present members have, or none in an open community. */
  CompletableFuture<Optional<ContentKey>> current(Roster roster) {
    if (!roster.charter().isClosed()) {
      return Maybe.none();
    }
    CompletableFuture<List<PublicIdentity>> members = readingKeys(roster.members(), true);
    CompletableFuture<Optional<Outline>> outline =
        foundation.keyrings().outline(roster.administrator().id(), roster.charter().ring());
    return held(roster)
        .thenCombine(outline, (keys, ring) -> ring.map(it -> new Offer(keys.current(), it)))
        .thenCombine(
            members, (offer, readers) -> offer.filter(it -> it.isOnlyFor(readers)).map(Offer::key))
        .thenCompose(key -> key.isPresent() ? completedFuture(key) : interim(roster));
  }

  /** The administrator's current key, and the keyring as it was at about the same time. */
  private record Offer(ContentKey key, Outline ring) {
    boolean isOnlyFor(List<PublicIdentity> members) {
      return ring.current().equals(List.of(key.id())) && idsOf(members).containsAll(ring.readers());
    }
  }

  /** The list is read again after the keyring, as {@link Keyrings#keysFor} asks. */
  private CompletableFuture<Optional<ContentKey>> interim(Roster roster) {
    return foundation
        .keyrings()
        .keyFor(
            roster.charter().interimRing(),
            () ->
                foundation
                    .readingKeys()
                    .refresh()
                    .thenCompose(known -> rosters.get(roster.name()))
                    .thenApply(now -> Sets.intersection(roster.members(), now.members()))
                    .thenCompose(members -> readingKeys(members, true))
                    .thenApply(Readers::of))
        .thenApply(Optional::of);
  }

  private CompletableFuture<Keys> held(Roster roster) {
    Charter charter = roster.charter();
    return foundation
        .keyrings()
        .open(roster.administrator().id(), charter.ring())
        .thenApply(
            found ->
                found.orElseThrow(
                    () ->
                        new UnavailableException(
                            "the administrator has yet to hand over the key of '%s'; try again"
                                .formatted(charter.name()))));
  }

  /** Returns the key of something that {@code author} has written. */
  CompletableFuture<Optional<ContentKey>> find(Roster roster, AccountId author, String id) {
    return Maybe.orElse(
        Maybe.orElse(
            inherited(roster).thenApply(found -> found.flatMap(keys -> keys.find(id))),
            () -> ofThisTerm(roster, id)),
        () -> foundation.keyrings().find(author, roster.charter().interimRing(), id));
  }

  private CompletableFuture<Optional<ContentKey>> ofThisTerm(Roster roster, String id) {
    return foundation.keyrings().find(roster.administrator().id(), roster.charter().ring(), id);
  }

  private CompletableFuture<Optional<Keys>> inherited(Roster roster) {
    Locked locked = roster.charter().inherited();
    return locked == null
        ? Maybe.none()
        : ofThisTerm(roster, locked.key())
            .thenApply(
                key -> key.flatMap(it -> locked.open(it, roster.charter().ring(), Keys.class)));
  }

  /** Brings this administrator's keyring into line with the list as it is on the ring. */
  CompletableFuture<Void> renew(Name name, Charter charter) {
    return charter.isClosed()
        ? Tasks.discard(
            foundation
                .keyrings()
                .keyFor(
                    charter.ring(),
                    () ->
                        rosters
                            .charterOf(foundation.me(), name)
                            .thenCompose(
                                now -> readers(now.filter(it -> !it.ended()).orElse(charter)))))
        : Futures.done();
  }

  /** Makes the keyring of a term before its charter is published, and returns the key. */
  CompletableFuture<Optional<ContentKey>> start(Charter charter) {
    return charter.isClosed()
        ? foundation
            .keyrings()
            .keyFor(charter.ring(), () -> readers(charter))
            .thenApply(Optional::of)
        : Maybe.none();
  }

  /** Returns the charter with which this member takes over, and which carries every older key. */
  CompletableFuture<Charter> succeed(Roster roster) {
    Charter next = roster.charter().nextTerm(null);
    if (!next.isClosed()) {
      return completedFuture(next);
    }
    return held(roster)
        .thenCombine(
            inherited(roster),
            (keys, earlier) ->
                Keys.merge(Stream.concat(Stream.of(keys), earlier.stream()).toList()))
        .thenCombine(
            start(next), (all, key) -> roster.charter().nextTerm(Locked.of(key, next.ring(), all)));
  }

  /** Our own reading keys come first: a keyring that we could not open would be started anew. */
  private CompletableFuture<Readers> readers(Charter charter) {
    return foundation
        .readingKeys()
        .refresh()
        .thenCompose(known -> readingKeys(charter.members(), false))
        .thenCompose(
            members ->
                foundation
                    .keyrings()
                    .outline(foundation.me(), charter.ring())
                    .thenCompose(
                        ring ->
                            ring.map(Outline::readers).equals(Optional.of(idsOf(members)))
                                ? completedFuture(Readers.of(members))
                                : interimKeys(charter).thenApply(Readers.of(members)::given)));
  }

  private CompletableFuture<List<ContentKey>> interimKeys(Charter charter) {
    return Maybe.present(
            charter.everAdmitted(),
            writer -> foundation.keyrings().open(writer, charter.interimRing()))
        .thenApply(
            rings ->
                rings.stream().flatMap(it -> it.all().stream().limit(MOST_INTERIM_KEYS)).toList());
  }

  private CompletableFuture<List<PublicIdentity>> readingKeys(
      Collection<AccountId> members, boolean fresh) {
    return Maybe.present(
        members,
        member ->
            Maybe.ifPresent(
                foundation.accounts().get(member, fresh),
                account ->
                    rosters
                        .inGoodStanding(member)
                        .thenApply(found -> found.map(person -> account.readingKey()))));
  }

  private static Set<NodeId> idsOf(List<PublicIdentity> readers) {
    return readers.stream().map(PublicIdentity::id).collect(toSet());
  }
}
