package io.rondo.core.agreement.internal;

import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Has a member's replicas look for what nobody may tell them: a namesake, a deletion, a better
 * place. The store and the lookups take a while to settle after the ring changes, so rounds come
 * soon after that, and then less and less often. Replicas go in batches, which share packets.
 */
final class Rounds {
  static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
  private static final Duration BETWEEN_BATCHES = Duration.ofMillis(100);
  private static final int BATCH = 256;

  private final Loop loop;
  private final Supplier<List<Replica>> replicas;
  private final Alarm alarm;
  private final Backoff pauses = new Backoff(FIRST_PAUSE, LONGEST_PAUSE);

  Rounds(Loop loop, Supplier<List<Replica>> replicas) {
    this.loop = loop;
    this.replicas = replicas;
    alarm = new Alarm(loop, this::go);
  }

  void start() {
    if (!alarm.isSet()) {
      onRingChange();
    }
  }

  void onRingChange() {
    pauses.reset();
    alarm.within(loop.jitter(pauses.next()));
  }

  void stop() {
    alarm.stop();
  }

  private void go() {
    List<Replica> all = replicas.get();
    for (int i = 0; i < all.size(); i++) {
      Duration turn = BETWEEN_BATCHES.multipliedBy(i / BATCH);
      all.get(i).clerk.onRound(turn);
      all.get(i).placement().ifPresent(placement -> placement.onRound(turn));
    }
    if (!all.isEmpty()) {
      alarm.within(loop.jitter(pauses.next()));
    }
  }
}
