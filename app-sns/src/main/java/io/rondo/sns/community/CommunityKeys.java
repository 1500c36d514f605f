package io.rondo.sns.community;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.error.UnavailableException;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Futures;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Readers;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A closed community's keys, which are a keyring of its administrator. */
final class CommunityKeys {
  private final Foundation foundation;
  private final Rosters rosters;

  CommunityKeys(Foundation foundation, Rosters rosters) {
    this.foundation = foundation;
    this.rosters = rosters;
  }

  /** Returns the key to write with, or none in an open community. */
  CompletableFuture<Optional<ContentKey>> current(Roster roster) {
    return roster.charter().isClosed()
        ? held(roster).thenApply(keys -> Optional.of(keys.current()))
        : Futures.none();
  }

  /** The list is signed before the key is replaced, and nothing may be written in between. */
  private CompletableFuture<Keys> held(Roster roster) {
    Charter charter = roster.charter();
    return foundation
        .keyrings()
        .open(roster.administrator().id(), charter.ring())
        .thenApply(
            found ->
                found
                    .filter(keys -> Set.copyOf(keys.barred()).containsAll(charter.departed()))
                    .orElseThrow(
                        () ->
                            new UnavailableException(
                                "the administrator has yet to renew the key of '%s'; try again"
                                    .formatted(charter.name()))));
  }

  CompletableFuture<Optional<ContentKey>> find(Roster roster, String id) {
    return Futures.orElse(
        inherited(roster).thenApply(found -> found.flatMap(keys -> keys.find(id))),
        () -> ofThisTerm(roster, id));
  }

  private CompletableFuture<Optional<ContentKey>> ofThisTerm(Roster roster, String id) {
    return foundation.keyrings().find(roster.administrator().id(), roster.charter().ring(), id);
  }

  private CompletableFuture<Optional<Keys>> inherited(Roster roster) {
    Locked locked = roster.charter().inherited();
    return locked == null
        ? Futures.none()
        : ofThisTerm(roster, locked.key())
            .thenApply(
                key -> key.flatMap(it -> locked.open(it, roster.charter().ring(), Keys.class)));
  }

  /** Brings this administrator's keyring into line with the list as it is on the ring. */
  CompletableFuture<Void> renew(Name name, Charter charter) {
    return charter.isClosed()
        ? Futures.discard(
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
        : Futures.none();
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

  private CompletableFuture<Readers> readers(Charter charter) {
    return Futures.present(
            charter.members(),
            member ->
                Futures.ifPresent(
                    rosters.inGoodStanding(member), person -> foundation.accounts().get(member)))
        .thenApply(
            accounts ->
                new Readers(
                    accounts.stream().map(Dossier::readingKey).toList(),
                    charter.departed(),
                    Optional.empty()));
  }
}
