package io.rondo.core.agreement.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.raft.Seat;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica's dealings with the {@link Directory}. A leader keeps its group's listing true, and
 * learns there of a namesake. Any other replica learns whether it is still wanted.
 */
final class Clerk {
  private static final Logger log = LoggerFactory.getLogger(Clerk.class);

  private static final Duration RETRY = Duration.ofMillis(250);

  /** The founding snapshot, and the entry that opens the first term. */
  private static final long UNUSED_LOG = 2;

  private final Replica replica;
  private final Replicas host;
  private final Loop loop;
  private final GroupId group;
  private final Alarm alarm;

  private final Backoff retries = new Backoff(RETRY, Rounds.LONGEST_PAUSE);
  private List<Peer> published = List.of();
  private boolean inConflict;
  private boolean checking;
  private long checkedNanos;

  Clerk(Replica replica, Replicas host) {
    this.replica = replica;
    this.host = host;
    loop = replica.around.loop();
    group = replica.group;
    checkedNanos = loop.nanoTime();
    alarm = new Alarm(loop, this::check);
  }

  /** A new group takes no voters until it has its name. */
  boolean isListed() {
    return !published.isEmpty() || replica.raft.log().last() > UNUSED_LOG;
  }

  boolean isInConflict() {
    if (inConflict) {
      alarm.within(RETRY); // Someone is calling, and may have just resolved it.
    }
    return inConflict;
  }

  void hurry() {
    alarm.within(Duration.ZERO);
  }

  /** A leader looks for its followers too, who have only a lost word of their end left to find. */
  void onRound(Duration turn) {
    if (!isLed() || loop.nanoTime() - checkedNanos >= Rounds.LONGEST_PAUSE.toNanos()) {
      alarm.within(turn);
    }
  }

  void keepUp() {
    if (!published.equals(peers())) {
      alarm.within(published.isEmpty() ? RETRY : Duration.ZERO);
    }
  }

  void stop() {
    alarm.stop();
  }

  private List<Peer> peers() {
    return Stream.concat(
            Stream.of(replica.around.self()),
            replica.raft.log().roster().seats().stream().map(Seat::peer))
        .distinct()
        .toList();
  }

  private boolean isLeading() {
    return replica.isActive() && replica.raft.isLeader();
  }

  private boolean isLed() {
    return !isLeading() && replica.referral().leader() != null;
  }

  private void check() {
    if (checking) {
      alarm.within(RETRY);

    } else {
      checkedNanos = loop.nanoTime();
      checking = true;
      loop.supervise(
          Attempts.attempt(host.directory.read(group.name()).thenCompose(this::onListings))
              .thenAccept(
                  checked -> {
                    checking = false;
                    if (checked.isEmpty()) {
                      alarm.within(loop.jitter(retries.next()));
                    } else {
                      retries.reset();
                    }
                  }));
    }
  }

  private CompletableFuture<Boolean> onListings(Directory.Listings listings) {
    if (listings.isDeleted(group)) {
      return host.discard(replica);
    }
    List<Peer> listed = listings.peersOf(group);
    if (!isLeading()) {
      if (isLed() && listed.contains(replica.around.self())) {
        return completedFuture(true);
      }
      return Attempts.gather(
              listed,
              peer -> replica.around.transport().request(peer, Errands.INSPECT, group.number()))
          .thenCompose(
              all ->
                  all.stream().anyMatch(this::dismisses)
                      ? host.discard(replica)
                      : completedFuture(true));
    }
    List<GroupId> others =
        listings.in(Directory.State.LIVE).stream()
            .map(Directory.Listing::id)
            .filter(id -> !id.equals(group))
            .toList();
    if (!others.isEmpty() && listed.isEmpty() && !isListed()) {
      return host.discard(replica).thenCompose(gone -> host.directory.withdraw(group));
    }
    if (!inConflict && !others.isEmpty()) {
      log.error(
          "{} has the same name as {}, and takes no commands until all but one are deleted",
          group,
          others);
    }
    inConflict = !others.isEmpty();
    List<Peer> peers = peers();
    return (listed.equals(peers)
            ? completedFuture(true)
            : host.directory.publish(group, replica.archive.charter().type(), peers))
        .thenApply(
            done -> {
              published = peers;
              keepUp();
              return true;
            });
  }

  private boolean dismisses(Errands.Standing other) {
    return other.active()
        && other.seat() != replica.seat
        && other.roster().seat(replica.seat) == null
        && !replica.isBlank()
        && replica.isDismissedAt(other.commit());
  }
}
