package io.rondo.core.node;

import io.rondo.core.runtime.Loop;
import io.rondo.core.store.Offload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries a group's events from the loop to the user's listener, a batch at a time, and has the
 * senders wait while it is far behind.
 */
final class GroupInbox {
  /** What an event is taken to weigh beside its bytes. */
  static final int OVERHEAD_BYTES = 100;

  private static final long PAUSE_BYTES = 16 << 20;

  private static final class Batch {
    final List<Runnable> events = new ArrayList<>();
    long bytes;

    void append(Batch later) {
      events.addAll(later.events);
      bytes += later.bytes;
    }
  }

  private final Loop loop;
  private final Offload offload;
  private final Audience<Runnable> audience;
  private final Consumer<Boolean> pause;
  private Batch ready = new Batch();
  private Batch setAside = new Batch();
  private @Nullable Batch held;
  private long backlogBytes;
  private boolean busy;

  GroupInbox(Host host, Audience<Runnable> audience, Consumer<Boolean> pause) {
    this.loop = host.loop();
    this.offload = host.offload();
    this.audience = audience;
    this.pause = pause;
  }

  void add(Runnable event, int bytes) {
    add(held != null ? held : ready, event, bytes);
  }

  /** Adds an event ahead of those that are held. */
  void addUnheld(Runnable event) {
    add(ready, event, 0);
  }

  private void add(Batch batch, Runnable event, int bytes) {
    batch.events.add(event);
    batch.bytes += bytes + OVERHEAD_BYTES;
    backlogBytes += bytes + OVERHEAD_BYTES;
    if (backlogBytes > PAUSE_BYTES) {
      pause.accept(true);
    }
    start();
  }

  void hold() {
    if (held != null) {
      setAside.append(held);
    }
    held = new Batch();
  }

  void catchUp() {
    ready.append(setAside);
    setAside = new Batch();
    start();
  }

  void dropSetAside() {
    backlogBytes -= setAside.bytes;
    setAside = new Batch();
  }

  void release() {
    if (held != null) {
      ready.append(held);
      held = null;
      start();
    }
  }

  private void start() {
    if (!busy && !ready.events.isEmpty()) {
      busy = true;
      loop.execute(this::handOver);
    }
  }

  private void handOver() {
    Batch batch = ready;
    ready = new Batch();
    loop.supervise(
        offload
            .run(
                () -> {
                  batch.events.forEach(audience::tell);
                  return batch.bytes;
                })
            .thenAccept(this::onHeard));
  }

  private void onHeard(long bytes) {
    busy = false;
    backlogBytes -= bytes;
    if (backlogBytes < PAUSE_BYTES / 2) {
      pause.accept(false);
    }
    start();
  }
}
