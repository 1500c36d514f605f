package io.rondo.core.agreement;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static io.rondo.core.agreement.Fixtures.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A durable machine that appends each command to a text, whose "disk" is a map that tests keep. */
final class Tape implements DurableStateMachine {
  static final String TYPE = "test/tape";

  record Saved(long index, String text) {}

  /** The files of all tapes, and a count of what was done to them. */
  static final class Drawer {
    final Map<String, Saved> files = new ConcurrentHashMap<>();
    final AtomicInteger applies = new AtomicInteger();
    final AtomicInteger snapshots = new AtomicInteger();
    final AtomicInteger syncs = new AtomicInteger();
    final CompletableFuture<byte[]> slowAnswer = new CompletableFuture<>();
    final Set<String> leaders = ConcurrentHashMap.newKeySet();
    volatile String broken = "";

    @CanIgnoreReturnValue
    Node host(Node node) {
      node.agreements().host(TYPE, context -> new Tape(this, context.storageName()));
      return node;
    }
  }

  private final Drawer drawer;
  private final String file;
  private Saved state;
  private String text;

  private Tape(Drawer drawer, String file) {
    this.drawer = drawer;
    this.file = file;
    state = drawer.files.computeIfAbsent(file, absent -> new Saved(0, ""));
    text = state.text();
  }

  /** Zeros are padding, to fill the log with. */
  @Override
  public byte[] apply(Command command) {
    checkArgument(command.bytes().length > 0, "nothing to append");
    checkState(!file.equals(drawer.broken), "the disk is full");
    drawer.applies.incrementAndGet();
    text += command.bytes()[0] == 0 ? "" : new String(command.bytes(), UTF_8);
    return command.bytes();
  }

  @Override
  public byte[] query(byte[] query) {
    return bytes(text);
  }

  @Override
  public CompletableFuture<byte[]> startQuery(byte[] query) {
    return query.length > 0 ? drawer.slowAnswer : completedFuture(query(query));
  }

  /** Some are, so that work on the loop and off it take turns. */
  @Override
  public boolean isQuick(byte[] request) {
    return request.length % 2 == 0;
  }

  @Override
  public Snapshot snapshot() {
    drawer.snapshots.incrementAndGet();
    byte[] copy = bytes(text);
    return out -> out.write(copy);
  }

  @Override
  public void restore(InputStream snapshot) throws IOException {
    text = new String(snapshot.readAllBytes(), UTF_8);
  }

  @Override
  public void onLeading(long term) {
    drawer.leaders.add(file);
  }

  @Override
  public void onFollowing() {
    drawer.leaders.remove(file);
  }

  @Override
  public long appliedIndex() {
    return state.index();
  }

  @Override
  public void applied(long index) {
    state = new Saved(index, text);
    if (index % 2 == 0) { // What is not synced reaches the disk only now and then.
      drawer.files.put(file, state);
    }
  }

  @Override
  public void sync() {
    drawer.syncs.incrementAndGet();
    drawer.files.put(file, state);
  }

  @Override
  public void close() {
    onFollowing();
  }

  @Override
  public void destroy() {
    drawer.files.remove(file);
  }
}
