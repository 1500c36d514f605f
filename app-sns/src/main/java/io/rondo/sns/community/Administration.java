package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Sets;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Community;
import io.rondo.sns.PostId;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.community.Charter.Status;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Maybe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What an administrator's devices do. Each change also completes whatever an earlier one left. */
final class Administration {
  private final Foundation foundation;
  private final Applications applications;
  private final Rosters rosters;
  private final CommunityKeys keys;
  private final Editor editor;

  Administration(
      Foundation foundation,
      Applications applications,
      Rosters rosters,
      CommunityKeys keys,
      Editor editor) {
    this.foundation = foundation;
    this.applications = applications;
    this.rosters = rosters;
    this.keys = keys;
    this.editor = editor;
  }

  CompletableFuture<Void> found(String spelling, String about, Community.Access access) {
    Name name = Name.of(spelling);
    AccountId me = foundation.me();
    long number = foundation.feeds().nextNumber();
    Charter charter =
        new Charter(spelling, about, access, number, 0, List.of(), null, null, false)
            .deciding(me, Status.MEMBER, number, foundation.clock());
    return revise(
            name,
            own ->
                rosters
                    .find(name)
                    .thenCompose(
                        taken -> {
                          if (taken.isPresent() || own.filter(it -> !it.ended()).isPresent()) {
                            throw new SnsException(
                                Reason.NOT_ALLOWED, "the name '" + spelling + "' is taken");
                          }
                          return keys.start(charter);
                        })
                    .thenCompose(key -> applications.put(new Application(name, me, number, number)))
                    .thenApply(applied -> Optional.of(charter)))
        .thenCompose(written -> claim(name));
  }

  /** Makes the community findable by its name. Anyone can remove a notice, so it is repeated. */
  CompletableFuture<Void> claim(Name name) {
    PostId me = new PostId(foundation.me(), 0);
    return CompletableFuture.allOf(
        foundation.notices().add(name.claims(), me),
        foundation.notices().add(Rosters.DIRECTORY, me));
  }

  CompletableFuture<Void> approve(Name name, AccountId person) {
    return change(
        name,
        (roster, charter) -> {
          Long request = roster.door().waiting().get(person);
          if (request == null && !roster.members().contains(person)) {
            throw new SnsException(Reason.NOT_FOUND, person + " has not asked to join");
          }
          return request == null
              ? charter
              : charter.deciding(person, Status.MEMBER, request, foundation.clock());
        });
  }

  CompletableFuture<Void> remove(Name name, AccountId person) {
    checkArgument(!person.equals(foundation.me()), "an administrator hands over, and then leaves");
    return change(
        name,
        (roster, charter) -> {
          Optional<Charter.Seat> seat = charter.seatOf(person);
          boolean stranger = seat.filter(it -> it.status() != Status.DECLINED).isEmpty();
          long answered =
              roster
                  .door()
                  .waiting()
                  .getOrDefault(person, seat.map(Charter.Seat::answered).orElse(0L));
          return charter.deciding(
              person, stranger ? Status.DECLINED : Status.REMOVED, answered, foundation.clock());
        });
  }

  CompletableFuture<Void> describe(Name name, String about) {
    return change(name, (roster, charter) -> charter.describedAs(about));
  }

  CompletableFuture<Void> handOver(Name name, AccountId successor) {
    checkArgument(!successor.equals(foundation.me()), "the successor must be another member");
    return change(name, (roster, charter) -> charter.offeredTo(roster.member(successor).id()))
        .thenCompose(
            offered -> foundation.notices().flash(name.door(), rosters.pointerTo(successor)));
  }

  CompletableFuture<Void> dissolve(Name name) {
    return revise(
            name,
            own ->
                rosters
                    .get(name)
                    .thenApply(it -> Optional.of(it.forAdministering().charter().end(null))))
        .thenCompose(ended -> applications.withdraw(name))
        .thenCompose(withdrawn -> disclaim(name));
  }

  /** Accepts the office that the present administrator has offered. */
  CompletableFuture<Void> takeOver(Name name, AccountId predecessor) {
    return revise(
            name,
            own ->
                rosters
                    .get(name)
                    .thenCompose(
                        roster ->
                            foundation.me().equals(roster.charter().successor())
                                ? keys.succeed(roster).thenApply(Optional::of)
                                : Maybe.none()))
        .thenCompose(written -> claim(name))
        .thenCompose(claimed -> foundation.notices().flash(name.door(), replaced(predecessor)));
  }

  /** The notice which tells members that an administrator has been replaced. */
  static PostId replaced(AccountId administrator) {
    return new PostId(administrator, 0);
  }

  /** Gives up the list for good, once the successor has taken over. */
  CompletableFuture<Void> retire(Name name) {
    return revise(name, own -> completedFuture(own.map(it -> it.end(it.successor()))))
        .thenCompose(ended -> disclaim(name));
  }

  private CompletableFuture<Void> disclaim(Name name) {
    return foundation
        .notices()
        .remove(name.claims(), new PostId(foundation.me(), 0))
        .thenCompose(removed -> rosters.announce(name));
  }

  /** Signs in those who have joined and out those who have left, and renews the key if it must. */
  CompletableFuture<Void> settle(Name name) {
    return change(name, (roster, charter) -> charter);
  }

  private CompletableFuture<Void> change(Name name, BiFunction<Roster, Charter, Charter> decision) {
    AtomicReference<Roster> before = new AtomicReference<>();
    return revise(
            name,
            own ->
                administered(name, own)
                    .thenCompose(
                        roster -> {
                          before.set(roster);
                          Charter next = decision.apply(roster, settled(roster));
                          return keepPages(roster, next)
                              .thenApply(
                                  kept ->
                                      Optional.of(next).filter(it -> !it.equals(roster.charter())));
                        }))
        .thenCompose(written -> finish(requireNonNull(before.get()), written.isPresent()));
  }

  /** Decisions that share one write each build on the last, which the ring does not have yet. */
  private CompletableFuture<Roster> administered(Name name, Optional<Charter> own) {
    return rosters
        .get(name)
        .thenApply(Roster::forAdministering)
        .thenApply(
            roster ->
                roster.under(
                    own.filter(it -> !it.ended())
                        .orElseThrow(
                            () ->
                                new SnsException(
                                    Reason.NOT_FOUND, "'" + name + "' has been dissolved"))));
  }

  private Charter settled(Roster roster) {
    Charter charter = roster.charter();
    for (Map.Entry<AccountId, Long> joined : roster.door().joined().entrySet()) {
      if (roster.people().containsKey(joined.getKey())) {
        charter =
            charter.deciding(joined.getKey(), Status.MEMBER, joined.getValue(), foundation.clock());
      }
    }
    for (AccountId left : roster.door().left()) {
      long answered = charter.seatOf(left).orElseThrow().answered();
      charter = charter.deciding(left, Status.LEFT, answered, foundation.clock());
    }
    return charter;
  }

  private CompletableFuture<Void> keepPages(Roster roster, Charter next) {
    Set<AccountId> departing = Sets.difference(roster.contributors(), Set.copyOf(next.members()));
    return departing.isEmpty()
        ? Futures.done()
        : keys.renew(roster.name(), roster.charter())
            .thenCompose(ok -> editor.adopt(roster, departing));
  }

  private CompletableFuture<Void> finish(Roster before, boolean changed) {
    Name name = before.name();
    return keys.renew(name, before.charter())
        .thenCompose(
            renewed ->
                Futures.map(
                    before.door().spent(), it -> foundation.notices().remove(name.door(), it)))
        .thenCompose(cleared -> changed ? knock(name) : Futures.done());
  }

  /**
   * Has the administrator's other devices look again, in case one made a key from an older list.
   */
  private CompletableFuture<Void> knock(Name name) {
    return foundation.notices().flash(name.door(), rosters.pointerTo(foundation.me()));
  }

  private CompletableFuture<Optional<Charter>> revise(
      Name name, Function<Optional<Charter>, CompletableFuture<Optional<Charter>>> decide) {
    return foundation
        .persons()
        .requireMember()
        .thenCompose(
            ok ->
                foundation
                    .documents()
                    .revise(
                        name.charter(), Charter.class, own -> decide.apply(Charter.merge(own))));
  }
}
