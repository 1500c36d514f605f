package io.rondo.sns.community;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Person;
import io.rondo.sns.PostId;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.Standing;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Maybe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Reads communities from the ring, afresh each time, so that a removal holds from the moment that
 * it completes. Calls that come together share one reading.
 */
final class Rosters {
  /** The notices that point to every administrator. */
  static final String DIRECTORY = "communities";

  private record Office(Person holder, Charter charter) {}

  private record Choice(Office office, boolean applied, boolean contested) {}

  private final Foundation foundation;
  private final Applications applications;
  private final Batches<Name, Name, Optional<Roster>> reads =
      new Batches<>((name, all) -> read(name));

  Rosters(Foundation foundation, Applications applications) {
    this.foundation = foundation;
    this.applications = applications;
  }

  CompletableFuture<Optional<Roster>> find(Name name) {
    return reads.submit(name, name);
  }

  CompletableFuture<Roster> get(Name name) {
    return find(name)
        .thenApply(
            found ->
                found.orElseThrow(
                    () ->
                        new SnsException(
                            Reason.NOT_FOUND, "no community is named '" + name + "'")));
  }

  CompletableFuture<Roster> forReading(Name name) {
    return get(name).thenApply(Roster::forReading);
  }

  CompletableFuture<Roster> forWriting(Name name) {
    return foundation
        .persons()
        .requireMember()
        .thenCompose(ok -> get(name))
        .thenApply(Roster::forWriting);
  }

  CompletableFuture<Optional<Charter>> charterOf(AccountId account, Name name) {
    return foundation
        .documents()
        .read(account, name.charter(), Charter.class)
        .thenApply(
            versions -> Charter.merge(versions).filter(it -> Name.of(it.name()).equals(name)));
  }

  /** Tells those who watch a community that something in it has changed. */
  CompletableFuture<Void> announce(Name name) {
    // The change is made, so a failure here must not have the caller make it again.
    return foundation
        .notices()
        .flash(name.news(), pointerTo(foundation.me()))
        .exceptionally(failure -> null);
  }

  /** Each pointer is new, so that clearing away an old one cannot take it along. */
  PostId pointerTo(AccountId account) {
    return new PostId(account, foundation.feeds().nextNumber());
  }

  private CompletableFuture<Optional<Roster>> read(Name name) {
    CompletableFuture<Optional<Application>> own = applications.of(foundation.me(), name);
    CompletableFuture<List<PostId>> claims = foundation.notices().list(name.claims());
    // The door comes before the charter, as a notice goes only after the charter has its news.
    return foundation
        .notices()
        .list(name.door())
        .thenCompose(
            notices ->
                Maybe.ifPresent(
                    own.thenCompose(mine -> claims.thenCompose(all -> choose(name, mine, all))),
                    choice -> seat(name, choice, notices).thenApply(Optional::of)));
  }

  private CompletableFuture<Optional<Choice>> choose(
      Name name, Optional<Application> own, List<PostId> claims) {
    List<AccountId> claimants =
        Stream.concat(
                own.map(Application::administrator).stream(), claims.stream().map(PostId::author))
            .distinct()
            .toList();
    return Futures.map(claimants, claimant -> officeFrom(claimant, name))
        .thenApply(
            found -> {
              Optional<Office> trusted =
                  own.flatMap(
                      mine -> found.get(0).filter(it -> it.charter.founded() == mine.founded()));
              List<Office> offices = found.stream().flatMap(Optional::stream).toList();
              boolean contested = offices.stream().map(it -> it.holder.id()).distinct().count() > 1;
              return trusted
                  .or(() -> offices.stream().min(comparing(it -> it.charter.founded())))
                  .map(office -> new Choice(office, trusted.isPresent(), contested));
            });
  }

  private CompletableFuture<Optional<Office>> officeFrom(AccountId claimant, Name name) {
    return Maybe.ifPresent(officeOf(claimant, name), first -> last(first, name))
        .thenApply(found -> found.filter(office -> !office.charter.ended()));
  }

  /** Follows the successors who have taken over. Terms rise, so it cannot go in a circle. */
  private CompletableFuture<Optional<Office>> last(Office office, Name name) {
    Charter charter = office.charter;
    return Maybe.ifPresent(
            completedFuture(Optional.ofNullable(charter.successor())), heir -> officeOf(heir, name))
        .thenCompose(
            found ->
                found
                    .filter(it -> it.charter.founded() == charter.founded())
                    .filter(it -> it.charter.term() > charter.term())
                    .map(next -> last(next, name))
                    .orElseGet(() -> completedFuture(Optional.of(office))));
  }

  private CompletableFuture<Optional<Office>> officeOf(AccountId account, Name name) {
    return Maybe.ifPresent(
        inGoodStanding(account),
        holder ->
            charterOf(account, name).thenApply(found -> found.map(it -> new Office(holder, it))));
  }

  private CompletableFuture<Roster> seat(Name name, Choice choice, List<PostId> notices) {
    Office office = choice.office;
    List<AccountId> callers = notices.stream().map(PostId::author).distinct().toList();
    CompletableFuture<Door.Callers> door =
        Maybe.present(
                callers,
                caller ->
                    applications
                        .of(caller, name)
                        .thenApply(found -> found.map(it -> Map.entry(caller, it))))
            .thenApply(applied -> new Door.Callers(notices, ImmutableMap.copyOf(applied)));
    return Maybe.present(
            ImmutableSet.copyOf(Iterables.concat(office.charter.members(), callers)),
            this::inGoodStanding)
        .thenCombine(
            door,
            (people, calling) ->
                new Roster(
                    name,
                    office.holder,
                    office.charter,
                    calling,
                    Maps.uniqueIndex(people, Person::id),
                    foundation.me(),
                    choice.applied,
                    choice.contested));
  }

  CompletableFuture<Optional<Person>> inGoodStanding(AccountId account) {
    return foundation
        .persons()
        .get(account)
        .thenApply(found -> found.filter(person -> person.standing() == Standing.MEMBER));
  }
}
