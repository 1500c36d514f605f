package io.rondo.core.store;

import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What this node's settings and its operator ask of the store at present. */
final class Policy {
  /** How long a ring that has shrunk is remembered as it was. */
  private static final Duration RECENT = Duration.ofMinutes(1);

  final int copies;
  final Duration tombstoneLifetime;
  final Map<String, Selection.Filter> filters;
  final CautiousClock clock;

  final int minimumMembers;
  private final Set<Doubt> accepted = new HashSet<>();
  private final Loop loop;
  private List<Peer> members = List.of();
  private List<Peer> peak = List.of();
  private long peakNanos;
  private boolean leaving;

  Policy(Store.Options options, Loop loop) {
    this.loop = loop;
    copies = options.copies();
    minimumMembers = options.minimumMembers();
    tombstoneLifetime = options.tombstoneLifetime();
    filters = options.filters();
    clock = new CautiousClock(loop);
  }

  void onRingChange(Neighbourhood around) {
    if (members.size() >= recentPeak().size()) {
      peak = members;
      peakNanos = loop.nanoTime();
    }
    members = around.members();
  }

  private List<Peer> recentPeak() {
    return loop.nanoTime() - peakNanos < RECENT.toNanos() ? peak : List.of();
  }

  /** Returns the neighbours that have gone lately. */
  List<Peer> missed() {
    return recentPeak().stream().filter(peer -> !members.contains(peer)).toList();
  }

  /**
   * Says whether this side is at most half of the ring: as that lately was, or as it must be if a
   * majority of {@code missing} is alive. Under a minimum above half, no side that serves is.
   */
  boolean isOutnumbered(View missing) {
    return 2 * members.size() <= recentPeak().size() || members.size() <= missing.quorum();
  }

  boolean isRingLargeEnough() {
    return isRingLargeEnoughWithout(0);
  }

  boolean isRingLargeEnoughWithout(long absent) {
    return members.size() - absent >= minimumMembers;
  }

  void leave() {
    leaving = true;
  }

  boolean isLeaving() {
    return leaving;
  }

  /** Writes off these losses, and no later ones. */
  void accept(Collection<Doubt> doubts) {
    accepted.clear();
    accepted.addAll(doubts);
  }

  /** A range in doubt keeps all its tombstones, for the copies that it is waiting for. */
  boolean isEraDue(View view) {
    return view.doubt() == null && view.era().isDueToAdvance(clock.millis(), tombstoneLifetime);
  }

  @Nullable Doubt doubtToKeep(View view) {
    return accepted.contains(view.doubt()) ? null : view.doubt();
  }
}
