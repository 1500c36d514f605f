package io.rondo.core.sim;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.node.Host;
import io.rondo.core.node.Promise;
import io.rondo.core.node.RunningNode;
import io.rondo.core.node.Settings;
import io.rondo.core.runtime.Loop;
import io.rondo.core.store.Storage;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A simulated process: its loop, its clocks and its sockets. */
final class SimHost implements Host, Loop, Sockets {
  private static final long EPOCH_MILLIS = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
  private static final ByteBufAllocator ALLOCATOR = new UnpooledByteBufAllocator(false, true);

  final Settings settings;
  final Identity identity;

  /** Where it listens, or for a client just its machine. */
  final Address bound;

  private final Events events;
  private final Fabric fabric;
  private final RandomGenerator random;
  private final Peer self;
  private final Storage storage;
  private final Deque<Runnable> heldUp = new ArrayDeque<>(1);
  private final Set<SimSocket> sockets = new LinkedHashSet<>();
  private Consumer<Socket> acceptor = Socket::close;
  private @Nullable RunningNode node;
  private @Nullable SimUdp udp;
  private long clockOffsetMillis;
  private long resumeNanos;
  private int tasksInHand;
  private boolean paused;
  private boolean alive = true;

  SimHost(
      Events events,
      Fabric fabric,
      RandomGenerator random,
      Settings settings,
      Address bound,
      @Nullable SimDisk disk,
      Function<RandomGenerator, Secret> newKey) {
    this.events = events;
    this.fabric = fabric;
    this.random = random;
    this.settings = settings;
    this.bound = bound;
    identity =
        Objects.requireNonNullElseGet(
            settings.identity(),
            () -> disk != null ? disk.identity : Identity.of(newKey.apply(random)));
    storage = disk != null ? disk.mount(this) : Storage.inMemory();
    Address advertised =
        settings.listen() == null
            ? Address.OF_CLIENT
            : Objects.requireNonNullElse(settings.advertise(), bound);
    self = new Peer(identity.id(), advertised, disk != null ? disk.incarnation : random.nextLong());
  }

  RunningNode node() {
    return requireNonNull(node);
  }

  void skewClock(Duration by) {
    clockOffsetMillis += by.toMillis();
  }

  void pause(Duration length) {
    paused = true;
    resumeNanos = Math.max(resumeNanos, events.now() + length.toNanos());
    events.after(length.toNanos(), this::resume);
  }

  private void resume() {
    paused = events.now() < resumeNanos;
    while (!paused && !heldUp.isEmpty()) {
      runNow(heldUp.remove());
    }
  }

  /** Runs {@code task} as this process: later if it is paused, and never if it has ended. */
  void runNow(Runnable task) {
    if (alive && paused) {
      heldUp.add(task);
    } else if (alive) {
      task.run();
    }
  }

  /** Ends the process between two events. What it had not yet written is lost. */
  void crash() {
    if (alive) {
      fabric.remove(this);
      List.copyOf(sockets).forEach(SimSocket::close);
      // From here it is cut off, and runs on only to fail its own caller's futures.
      resumeNanos = 0;
      resume();
      events.after(0, node()::stop);
      events.after(0, this::endOnceIdle);
      events.runUntil(() -> !alive, 0);
    }
  }

  /** A real loop runs every task that it has accepted, and callers' futures rest on that. */
  private void endOnceIdle() {
    if (tasksInHand == 0) {
      alive = false;
    } else {
      events.after(0, this::endOnceIdle);
    }
  }

  void onInbound(SimSocket socket) {
    runNow(() -> acceptor.accept(socket));
  }

  boolean isAccepting() {
    return !paused && fabric.isUp(this);
  }

  void register(SimSocket socket) {
    sockets.add(socket);
  }

  void unregister(SimSocket socket) {
    sockets.remove(socket);
  }

  @Override
  public Peer self() {
    return self;
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public Loop loop() {
    return this;
  }

  @Override
  public Sockets sockets() {
    return this;
  }

  @Override
  public SimUdp udp() {
    if (udp == null) {
      udp = new SimUdp(events, fabric, this);
    }
    return udp;
  }

  /** There is no TLS here, and no relay that lies about who is at the other end. */
  @Override
  public Securer securer() {
    return (carrier, dialling) -> completedFuture(carrier);
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public <T> Promise<T> newPromise() {
    return new SimPromise<>(events);
  }

  @Override
  public void spawn(Runnable task) {
    events.after(0, task);
  }

  @Override
  public void adopt(RunningNode running) {
    node = running;
  }

  @Override
  public void await(CompletableFuture<?> future) {
    events.await(future);
  }

  @Override
  public void close() {
    if (node == null) {
      fabric.remove(this);
    } else {
      crash();
    }
  }

  @Override
  public void execute(Runnable task) {
    if (!alive) {
      throw new RejectedExecutionException("the node has stopped");
    }
    tasksInHand++;
    events.after(
        0,
        () -> {
          tasksInHand--;
          runNow(task);
        });
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    PausableTimer timer = new PausableTimer(task);
    events.after(delay.toNanos(), () -> runNow(timer));
    return timer;
  }

  /** Can still be cancelled after it is due, while the process is paused. */
  private static final class PausableTimer implements Timer, Runnable {
    private @Nullable Runnable task;

    PausableTimer(Runnable task) {
      this.task = task;
    }

    @Override
    public void cancel() {
      task = null;
    }

    @Override
    public void run() {
      if (task != null) {
        task.run();
      }
    }
  }

  @Override
  public long nanoTime() {
    return events.now();
  }

  @Override
  public long wallMillis() {
    return EPOCH_MILLIS + clockOffsetMillis + events.now() / 1_000_000;
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public void report(Throwable bug) {
    events.report(bug);
  }

  @Override
  public CompletableFuture<Socket> connect(Address address) {
    return fabric.connect(this, address);
  }

  @Override
  public CompletableFuture<List<Address>> resolve(Address name) {
    return fabric.resolve(name);
  }

  @Override
  public void accept(Consumer<Socket> acceptor) {
    this.acceptor = acceptor;
  }

  @Override
  public ByteBufAllocator allocator() {
    return ALLOCATOR;
  }
}
