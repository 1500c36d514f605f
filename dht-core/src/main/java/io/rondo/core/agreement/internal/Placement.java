package io.rondo.core.agreement.internal;

import static java.util.Objects.requireNonNull;

import io.rondo.core.agreement.raft.Log;
import io.rondo.core.agreement.raft.Raft;
import io.rondo.core.agreement.raft.Roster;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.store.Site;
import io.rondo.core.store.Span;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A leader's care that the voters are on the right members. The ring only suggests; each step is a
 * committed change of one seat, and a voter goes only once its replacement has caught up.
 */
final class Placement {
  static final int VOTERS = 3;

  private static final Duration SOON = Duration.ofMillis(10);
  private static final Duration SITE_LIFETIME = Duration.ofSeconds(1);
  private static final Duration LONGEST_REFUSAL = Duration.ofSeconds(30);
  private static final Duration RESIGNATION_LIFETIME = Duration.ofSeconds(1);
  private static final long MAX_LAG_BYTES = 4 << 20;
  private static final int DOUBTFUL_TICKS = 2;

  /** A member that would not take a replica, and is not asked again for a while. */
  private record Refusal(Backoff pauses, long untilNanos) {}

  private final Replica replica;
  private final Surroundings around;
  private final Raft raft;
  private final Alarm alarm;
  private final Backoff pauses = new Backoff(SOON, SOON.multipliedBy(10));

  private final Set<Long> absent = new HashSet<>();
  private final Map<Long, Long> resigningUntilNanos = new HashMap<>();
  private final Map<NodeId, Refusal> refusals = new HashMap<>();
  private final List<Seat> removed = new ArrayList<>();
  private @Nullable Site site;
  private long siteNanos;
  private @Nullable List<Peer> choice;
  private @Nullable Seat adopted;
  private boolean asking;
  private boolean settled;

  Placement(Replica replica) {
    this.replica = replica;
    around = replica.around;
    raft = replica.raft;
    alarm = new Alarm(around.loop(), this::review);
    hurry();
  }

  boolean isSettled() {
    return settled;
  }

  void stop() {
    alarm.stop();
  }

  private void hurry() {
    settled = false;
    pauses.reset();

    alarm.within(Duration.ZERO);
  }

  void tick() {
    if (settled && roster().seats().stream().anyMatch(seat -> isDoubtful(seat) || hasMoved(seat))) {
      hurry();
    }
  }

  void onRingChange() {
    site = null;
    refusals.clear();
    if (!roster().seats().stream().allMatch(this::isAlive)) {
      raft.wake(); // It may be back without its seat, which only a heartbeat finds out.
    }
    hurry();
  }

  void onRound(Duration turn) {
    alarm.within(turn);
  }

  void onAbsent(long seat) {
    if (roster().seat(seat) != null && absent.add(seat)) {
      hurry();
    }
  }

  void choose(List<Peer> members) {
    if (!members.equals(choice != null ? choice : roster().chosen())) {
      choice = members;
      hurry();
    }
  }

  /** Starts replacing a seat, and says whether all that can be done for it has been. */
  boolean resign(long seat) {
    if (!isResigning(seat)) {
      hurry();
    }
    resigningUntilNanos.put(seat, around.loop().nanoTime() + RESIGNATION_LIFETIME.toNanos());
    return settled;
  }

  private void review() {
    if (asking) {
      return;
    }
    if (!raft.canChangeRoster() || !replica.clerk.isListed()) {
      alarm.within(pauses.next());
    } else if (site == null || around.loop().nanoTime() - siteNanos > SITE_LIFETIME.toNanos()) {
      ask(
          around.siteOf(replica.group.name(), found -> wanted(found).size() >= VOTERS),
          this::setSite,
          this::withoutSite);
    } else {
      tellOfChanges();
      settled = !step(wanted(site));
      if (settled) {
        awaitWhatMayChange();
      } else {
        alarm.within(pauses.next());
      }
      replica.touch();
    }
  }

  private void setSite(Site found) {
    site = found;
    siteNanos = around.loop().nanoTime();
  }

  /** While the ring cannot say, the voters that there are will do. */
  private void withoutSite() {
    setSite(new Site(Span.ALL, List.of()));
  }

  private <T> void ask(CompletableFuture<T> question, Consumer<T> onAnswer, Runnable onFailure) {
    asking = true;
    around
        .loop()
        .supervise(
            Attempts.attempt(question)
                .thenAccept(
                    answer -> {
                      asking = false;
                      answer.ifPresentOrElse(onAnswer, onFailure);
                      alarm.within(Duration.ZERO);
                    }));
  }

  private void awaitWhatMayChange() {
    long now = around.loop().nanoTime();
    LongStream due =
        LongStream.concat(
            refusals.values().stream().mapToLong(Refusal::untilNanos),
            resigningUntilNanos.values().stream().mapToLong(Long::longValue));
    due.filter(nanos -> nanos - now > 0)
        .forEach(nanos -> alarm.within(Duration.ofNanos(nanos - now)));
    if (requireNonNull(site).candidates().isEmpty()) {
      alarm.within(around.loop().jitter(SITE_LIFETIME));
    }
  }

  private void tellOfChanges() {
    for (Seat seat : removed) {
      Errands.Dismissal dismissal =
          new Errands.Dismissal(replica.group.number(), seat.id(), raft.log().commit());
      around.loop().supervise(around.transport().request(seat.peer(), Errands.DISMISS, dismissal));
      absent.remove(seat.id());
      resigningUntilNanos.remove(seat.id());
    }
    removed.clear();
    replica.clerk.keepUp();
  }

  /** Returns those chosen, then those at the name's hash, then present voters, while too few. */
  private List<Peer> wanted(Site at) {
    Map<NodeId, Peer> wanted = new LinkedHashMap<>();
    roster().chosen().stream()
        .filter(this::isEligible)
        .forEach(peer -> wanted.put(peer.id(), peer));
    Stream.concat(
            at.place(VOTERS, this::isEligible).stream(),
            roster().voters().stream()
                .map(Seat::peer)
                .filter(peer -> seatOn(peer) != null && isEligible(peer)))
        .forEach(
            peer -> {
              if (wanted.size() < VOTERS || wanted.containsKey(peer.id())) {
                wanted.put(peer.id(), peer);
              }
            });
    return List.copyOf(wanted.values());
  }

  /** Takes the next step toward {@code wanted}, and says whether there may be more. */
  private boolean step(List<Peer> wanted) {
    Roster roster = roster();
    Set<Seat> kept =
        wanted.stream().map(this::seatOn).filter(Objects::nonNull).collect(Collectors.toSet());
    Optional<Seat> idle = first(seat -> !seat.votes() && !kept.contains(seat));
    Optional<Seat> moved = first(this::hasMoved);
    Optional<Peer> unseated = wanted.stream().filter(peer -> seatOn(peer) == null).findFirst();
    if (choice != null) {
      change(new Roster(roster.seats(), choice));
      choice = null;
    } else if (adopted != null) {
      change(roster.seat(adopted.id()) == null ? roster.with(adopted) : roster);
      adopted = null;
    } else if (idle.isPresent()) {
      remove(idle.get());
    } else if (moved.isPresent()) {
      Seat seat = moved.get();
      change(
          roster.with(
              new Seat(seat.id(), requireNonNull(replica.peerOf(seat.id())), seat.votes())));
    } else if (first(this::isDoubtful).isPresent()) {
      raft.wake(); // A restart is cheaper to wait for than to replace.
    } else if (unseated.isPresent()) {
      adopt(unseated.get());
    } else {
      return !wanted.isEmpty() && reseat(kept);
    }
    return true;
  }

  /**
   * Promotes learners and removes voters. The dead go first, so that the living stay a majority.
   */
  private boolean reseat(Set<Seat> kept) {
    List<Seat> surplus =
        roster().voters().stream()
            .filter(seat -> !kept.contains(seat))
            .sorted(
                Comparator.comparing(this::isAlive)
                    .thenComparing(seat -> seat.id() == replica.seat))
            .toList();
    Seat next = surplus.isEmpty() ? null : surplus.get(0);
    Optional<Seat> ready = first(seat -> !seat.votes() && isCaughtUp(seat));
    if (ready.isPresent() && (next == null || isAlive(next))) {
      change(roster().with(ready.get().promoted()));
    } else if (ready.isEmpty() && first(seat -> !seat.votes()).isPresent()) {
      return true;
    } else if (next != null && (ready.isPresent() || mustShrink(surplus, kept.size()))) {
      if (next.id() == replica.seat) {
        first(seat -> kept.contains(seat) && isCaughtUp(seat))
            .ifPresent(heir -> raft.transferTo(heir.id()));
      } else {
        remove(next);
      }
    } else {
      Seat preferred = roster().chosen().isEmpty() ? null : seatOn(roster().chosen().get(0));
      if (preferred == null || preferred.id() == replica.seat || !kept.contains(preferred)) {
        return false;
      }
      if (isCaughtUp(preferred)) {
        raft.transferTo(preferred.id());
      }
    }
    return true;
  }

  /** A voter that is merely down keeps its seat until there is someone to take it. */
  private boolean mustShrink(List<Seat> surplus, int kept) {
    return roster().voters().size() > Math.max(VOTERS, kept)
        || surplus.stream().anyMatch(seat -> isResigning(seat.id()) || absent.contains(seat.id()));
  }

  private void adopt(Peer member) {
    Errands.Adopt request = new Errands.Adopt(replica.group, replica.archive.charter().type());
    ask(
        around.transport().request(member, Errands.ADOPT, request),
        seat -> adopted = seat,
        () -> onRefused(member));
  }

  private void onRefused(Peer member) {
    Refusal last = refusals.get(member.id());
    Backoff waits =
        last != null ? last.pauses() : new Backoff(Duration.ofMillis(500), LONGEST_REFUSAL);
    refusals.put(
        member.id(), new Refusal(waits, around.loop().nanoTime() + waits.next().toNanos()));
    site = null;
  }

  private void remove(Seat seat) {
    removed.add(seat);
    change(roster().without(seat.id()));
  }

  private void change(Roster next) {
    raft.changeRoster(next);
    pauses.reset();
  }

  private Roster roster() {
    return raft.log().roster();
  }

  private Optional<Seat> first(Predicate<Seat> test) {
    return roster().seats().stream().filter(test).findFirst();
  }

  private @Nullable Seat seatOn(Peer peer) {
    return first(seat -> seat.peer().id().equals(peer.id()) && !absent.contains(seat.id()))
        .orElse(null);
  }

  private boolean isEligible(Peer peer) {
    if (!around.door().mayHold(replica.group.name(), peer.id())) {
      return false;
    }
    Seat seat = seatOn(peer);
    Refusal refusal = refusals.get(peer.id());
    return seat != null
        ? isAlive(seat) && !isResigning(seat.id())
        : refusal == null || around.loop().nanoTime() - refusal.untilNanos() >= 0;
  }

  private boolean isAlive(Seat seat) {
    return !absent.contains(seat.id()) && raft.silenceOf(seat.id()) <= Raft.GONE_TICKS;
  }

  private boolean isDoubtful(Seat seat) {
    return isAlive(seat)
        && (raft.silenceOf(seat.id()) > DOUBTFUL_TICKS
            || around.transport().connected(seat.peer().id()) == null);
  }

  private boolean hasMoved(Seat seat) {
    return !seat.peer().equals(replica.peerOf(seat.id()));
  }

  private boolean isResigning(long seat) {
    Long until = resigningUntilNanos.get(seat);
    return until != null && around.loop().nanoTime() - until < 0;
  }

  private boolean isCaughtUp(Seat seat) {
    Log log = raft.log();
    long match = raft.matchOf(seat.id());
    return match >= Math.max(log.base(), log.rosterIndex())
        && log.weightBetween(match, log.last()) <= MAX_LAG_BYTES;
  }
}
