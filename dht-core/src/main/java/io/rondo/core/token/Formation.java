package io.rondo.core.token;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.RondoException;
import io.rondo.core.ring.Ring;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.token.Election.Site;
import io.rondo.core.token.Recovery.Past;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a member in a view that matches the ring.
 *
 * <p>A member stands for election when its view has failed, or its successor on the ring is not its
 * successor in the view. The winner sends a commit token round twice: the first round freezes the
 * old views and collects where they stood, and the second tells all. A member takes part in one
 * commit an epoch, in rising epochs, and only the commit's return makes a token.
 */
final class Formation implements Election.Voter {
  /** The commit token. It is on its second round once it has a past for every member. */
  record Commit(View.Id view, List<Peer> members, long targetNanos, List<Past> pasts, int hop) {
    Commit {
      checkArgument(members.size() <= TokenGroup.MAX_MEMBERS, "a view of too many");
    }

    Commit next(List<Past> known) {
      return new Commit(view, members, targetNanos, known, hop + 1);
    }
  }

  /** The member whose views these are. */
  interface Member {
    /** Ends all work in the old view, and says where it stood. */
    Past freeze();

    /** Gets ready for a view's token. */
    void prepare(Roster roster, Commit commit);

    void createToken();

    void expel(RondoException cause);
  }

  private static final Rpc<Commit, Boolean> COMMIT =
      Rpc.control("token/commit/1", Commit.class, Boolean.class);
  private static final Rpc<Boolean, Boolean> FULL =
      Rpc.control("token/full/1", Codec.BOOLEAN, Codec.BOOLEAN);

  /** The ring's changes come in bursts. */
  private static final Duration SETTLING = Duration.ofMillis(5);

  /** After this long without a view, a site is on no cycle of links, and goes on alone. */
  private static final long ALONE_AFTER_NANOS = Duration.ofSeconds(10).toNanos();

  private final Transport transport;
  private final Loop loop;
  private final Ring ring;
  private final String name;
  private final Duration target;
  private final Member member;
  private final Election election;
  private final Backoff patience = new Backoff(Duration.ofMillis(300), Duration.ofSeconds(5));
  private final Backoff retries = new Backoff(Duration.ofMillis(10), Duration.ofSeconds(1));
  private Duration roundTime = patience.next();
  private Loop.@Nullable Timer review;
  private @Nullable Roster roster;
  private int expectedHop;
  private boolean failed = true;
  private long failedAt;
  private boolean stopped;

  Formation(Transport transport, Ring ring, String name, Duration target, Member member) {
    this.transport = transport;
    this.loop = transport.loop();
    this.ring = ring;
    this.name = name;
    this.target = target;
    this.member = member;
    election = new Election(transport, this);
    transport.handle(COMMIT, (from, commit, reply) -> reply.succeed(onCommit(commit)));
    transport.handle(
        FULL,
        (from, full, reply) -> {
          reply.succeed(true);
          loop.execute(this::onFull);
        });
    ring.onChange((before, now) -> onRingChange());
  }

  private void onRingChange() {
    if (roster == null) {
      failedAt = loop.nanoTime();
    }
    if (isWanting()) {
      reviewIn(SETTLING);
    }
  }

  private boolean isWanting() {
    return failed || roster == null || !roster.successor().equals(successor());
  }

  private void reviewIn(Duration delay) {
    if (review != null) {
      review.cancel();
    }
    review = loop.schedule(delay, this::review);
  }

  private void review() {
    if (stopped || !ring.isMember() || !isWanting()) {
      return;
    }
    roundTime = patience.next();
    if (failed && loop.nanoTime() - failedAt > ALONE_AFTER_NANOS) {
      election.standAlone();
    } else {
      election.stand();
    }
  }

  /** Learns that the present view, or the one being formed, cannot go on. */
  void fail() {
    if (!failed) {
      failed = true;
      failedAt = loop.nanoTime();
      reviewIn(retries.next());
    }
  }

  void onInstalled() {
    patience.reset();
    retries.reset();
    roundTime = patience.next();
    reviewIn(SETTLING);
  }

  @Override
  public Site site() {
    return roster == null
        ? new Site(transport.self(), null, true, 0, 0)
        : new Site(transport.self(), roster.view(), failed, roster.self(), roster.size());
  }

  @Override
  public Peer successor() {
    return ring.neighbourhood().successors().stream()
        .filter(peer -> !transport.isSuspected(peer))
        .findFirst()
        .orElse(transport.self());
  }

  @Override
  public void onForwarded() {
    reviewIn(loop.jitter(roundTime));
  }

  @Override
  public void onUndelivered() {
    reviewIn(retries.next());
  }

  @Override
  public void onElected(long epoch, List<Site> sites) {
    Seating seating = Seating.of(sites);
    seating.surplus().forEach(site -> loop.supervise(transport.request(site.peer(), FULL, true)));
    if (!seating.isOneView()) {
      List<Peer> members = seating.members();
      View.Id view = new View.Id(epoch, loop.random().nextLong());
      send(members.get(0), new Commit(view, members, target.toNanos(), List.of(), 0));
    }
  }

  private void onFull() {
    member.expel(
        new LimitExceededException(
            "the group '%s' is full: it has the limit of %d members"
                .formatted(name, TokenGroup.MAX_MEMBERS)));
  }

  private boolean onCommit(Commit commit) {
    if (stopped) {
      return false;
    }
    int size = commit.members.size();
    if (commit.hop < size) {
      return firstRound(commit);
    }
    if (roster == null || !roster.view().equals(commit.view) || commit.hop != expectedHop) {
      return false;
    }
    expectedHop += size;
    if (commit.hop == 2 * size) {
      member.createToken();
    } else {
      member.prepare(roster, commit);
      send(roster.successor(), commit.next(commit.pasts));
    }
    return true;
  }

  private boolean firstRound(Commit commit) {
    if (!commit.members.get(commit.hop).equals(transport.self())
        || (roster != null && commit.view.epoch() <= roster.view().epoch())) {
      return false;
    }
    roster = new Roster(commit.view, commit.members, commit.hop);
    failed = false;
    election.conclude(commit.view.epoch());
    int secondRound = commit.hop + commit.members.size();
    expectedHop = secondRound;
    loop.schedule(
        Circulation.TIMEOUT,
        () -> {
          if (expectedHop == secondRound) {
            abandon(commit);
          }
        });
    List<Past> pasts = Stream.concat(commit.pasts.stream(), Stream.of(member.freeze())).toList();
    send(roster.successor(), commit.next(pasts));
    return true;
  }

  private void send(Peer to, Commit commit) {
    loop.supervise(
        Attempts.attempt(transport.request(to, COMMIT, commit))
            .thenAccept(
                taken -> {
                  if (!taken.orElse(false)) {
                    abandon(commit);
                  }
                }));
  }

  private void abandon(Commit commit) {
    if (roster != null && roster.view().equals(commit.view)) {
      fail();
    }
  }

  void stop() {
    stopped = true;
  }
}
