package io.rondo.core.agreement.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.GroupSpec;
import io.rondo.core.agreement.GroupStatus;
import io.rondo.core.agreement.NoSuchGroupException;
import io.rondo.core.agreement.raft.Roster;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node's way to one group. Only a few batches are in flight at once, and calls made meanwhile
 * gather in the next, so batches grow with the load and a lone call never waits.
 */
public final class Caller implements AgreementGroup {
  static final int ITEM_BYTES = 256;

  private static final int WINDOW = 3;
  private static final long MAX_WAITING_BYTES = 128 << 20;

  final Surroundings around;
  final Whereabouts whereabouts;

  private final GroupId id;
  private final Agreement agreement;
  private final Queue<Flight.Item> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean drainDue = new AtomicBoolean();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final Lane commands = new Lane();
  private final Lane queries = new Lane();
  private final Lane nearby = new Lane();
  private final Set<Flight> flights = new LinkedHashSet<>();

  /** The numbers of the command batches whose results are still wanted. */
  private final NavigableSet<Long> unsettled = new TreeSet<>();

  private @Nullable RondoException ending;
  private long session;
  private long numbers;
  private long committed;

  private static final class Lane {
    final Deque<Flight> waiting = new ArrayDeque<>();
    int flying;

    /** A batch that another waits behind is full, and gains nothing by waiting itself. */
    void launch() {
      while (waiting.size() > 1 ? flying < 8 * WINDOW : !waiting.isEmpty() && flying < WINDOW) {
        flying++;
        waiting.remove().launch();
      }
    }
  }

  Caller(GroupId id, Agreement agreement, Surroundings around, Directory directory) {
    this.id = id;
    this.agreement = agreement;
    this.around = around;
    whereabouts = new Whereabouts(id, around.transport(), directory, () -> agreement.onDeleted(id));
  }

  @Override
  public GroupId id() {
    return id;
  }

  @Override
  public CompletableFuture<byte[]> submit(byte[] command) {
    return submit(command, Function.identity());
  }

  @Override
  public CompletableFuture<byte[]> submit(byte[] command, Duration timeout) {
    return call(Call.Kind.COMMAND, command, timeout, false, Function.identity());
  }

  /** As {@link #submit(byte[])}, and decodes the result off the loop. */
  public <T> CompletableFuture<T> submit(byte[] command, Function<byte[], T> decode) {
    return call(Call.Kind.COMMAND, command, around.timeout(), false, decode);
  }

  @Override
  public CompletableFuture<byte[]> query(byte[] query) {
    return query(query, Function.identity());
  }

  @Override
  public CompletableFuture<byte[]> query(byte[] query, Duration timeout) {
    return call(Call.Kind.QUERY, query, timeout, true, Function.identity());
  }

  /** As {@link #query(byte[])}, and decodes the result off the loop. */
  public <T> CompletableFuture<T> query(byte[] query, Function<byte[], T> decode) {
    return call(Call.Kind.QUERY, query, around.timeout(), false, decode);
  }

  @Override
  public CompletableFuture<byte[]> queryNearby(byte[] query) {
    return call(Call.Kind.NEARBY, query, around.timeout(), false, Function.identity());
  }

  @Override
  public CompletableFuture<byte[]> queryNearby(byte[] query, Duration timeout) {
    return call(Call.Kind.NEARBY, query, timeout, true, Function.identity());
  }

  /** Submits a command from the loop, and completes there. */
  public CompletableFuture<byte[]> submitOnLoop(byte[] command, Duration timeout) {
    return callOnLoop(Call.Kind.COMMAND, command, timeout);
  }

  /** Makes a slow query from the loop, and completes there. */
  public CompletableFuture<byte[]> queryOnLoop(byte[] query, Duration timeout) {
    return callOnLoop(Call.Kind.QUERY, query, timeout);
  }

  @Override
  public CompletableFuture<GroupStatus> status() {
    return call(Call.Kind.STEER, new byte[0], around.timeout(), true, Office.STATUS::fromBytes);
  }

  @Override
  public CompletableFuture<Void> moveTo(List<Peer> members) {
    List<Peer> chosen = GroupSpec.of(id.name(), "any").on(members).members();
    byte[] choice = Office.CHOICE.toBytes(new Roster(List.of(), chosen));
    Set<NodeId> needed = chosen.stream().map(Peer::id).collect(Collectors.toSet());
    return around
        .facilities()
        .perform(
            () ->
                steerUntil(
                    choice,
                    status ->
                        status.settled()
                            && status.voters().stream()
                                .map(Peer::id)
                                .toList()
                                .containsAll(needed)));
  }

  /**
   * Asks the leader, with a choice of members or none, until it gives the status that is wanted.
   */
  CompletableFuture<Boolean> steerUntil(byte[] choice, Predicate<GroupStatus> wanted) {
    return around
        .facilities()
        .persist(
            () ->
                ending != null
                    ? completedFuture(false)
                    : callOnLoop(Call.Kind.STEER, choice, around.timeout())
                        .thenApply(Office.STATUS::fromBytes)
                        .thenCompose(
                            status ->
                                wanted.test(status)
                                    ? completedFuture(true)
                                    : failedFuture(
                                        new DeadlineExceededException(
                                            "group %s is not yet where it should be, but on %s"
                                                .formatted(id, status.voters())))))
        .thenCompose(there -> there ? completedFuture(true) : failedFuture(requireNonNull(ending)));
  }

  @Override
  public CompletableFuture<Void> delete() {
    return around.facilities().perform(() -> agreement.delete(id));
  }

  private <T> CompletableFuture<T> call(
      Call.Kind kind, byte[] bytes, Duration timeout, boolean alone, Function<byte[], T> decode) {
    checkArgument(
        timeout.toMillis() >= 1 && timeout.toDays() < 365,
        "a timeout is from 1 ms to a year, got %s",
        timeout);
    Facilities.Handoff<byte[], T> handoff = around.facilities().handoff(decode);
    accept(new Flight.Item(kind, bytes, timeout, alone, handoff.reply()));
    return handoff.future();
  }

  private CompletableFuture<byte[]> callOnLoop(Call.Kind kind, byte[] bytes, Duration timeout) {
    CompletableFuture<byte[]> result = new CompletableFuture<>();
    accept(new Flight.Item(kind, bytes, timeout, kind != Call.Kind.COMMAND, Reply.into(result)));
    return result;
  }

  private void accept(Flight.Item item) {
    int length = item.bytes().length;
    if (length > MAX_BYTES) {
      item.reply()
          .fail(
              new LimitExceededException(
                  "a call of %d bytes is over the limit of %d bytes".formatted(length, MAX_BYTES)));
    } else if (waitingBytes.get() > MAX_WAITING_BYTES) {
      item.reply().fail(new OverloadedException("too many calls are waiting for group " + id));
    } else {
      waitingBytes.addAndGet(length + ITEM_BYTES);
      arrivals.add(item);
      scheduleDrain();
    }
  }

  private void scheduleDrain() {
    if (!drainDue.get() && drainDue.compareAndSet(false, true)) {
      try {
        around.loop().execute(this::drain);
      } catch (RejectedExecutionException e) {
        drainDue.set(false);
        refuseArrivals(Agreement.closed());
      }
    }
  }

  private void refuseArrivals(RondoException why) {
    for (Flight.Item item = arrivals.poll(); item != null; item = arrivals.poll()) {
      waitingBytes.addAndGet(-item.bytes().length - ITEM_BYTES);
      item.reply().fail(why);
    }
  }

  private void drain() {
    drainDue.set(false);
    if (ending != null || around.stopped().isDone()) {
      refuseArrivals(ending != null ? ending : Agreement.closed());
      return;
    }
    long now = around.loop().nanoTime();
    for (Flight.Item item = arrivals.poll(); item != null; item = arrivals.poll()) {
      Flight open = item.alone() ? null : laneOf(item.kind()).waiting.peekLast();
      if (open == null || !open.add(item, now)) {
        Flight flight = new Flight(this, item);
        flights.add(flight);
        if (flight.alone) {
          flight.launch();
        } else {
          laneOf(flight.kind).waiting.add(flight);
        }
      }
    }
    commands.launch();
    queries.launch();
    nearby.launch();
  }

  private Lane laneOf(Call.Kind kind) {
    return kind == Call.Kind.COMMAND ? commands : kind == Call.Kind.NEARBY ? nearby : queries;
  }

  boolean hasOwnReplica() {
    return agreement.holds(id);
  }

  /** Gives a batch its number, in the place of any that it had. */
  long number(Flight flight) {
    unsettled.remove(flight.number());
    if (flight.kind == Call.Kind.COMMAND) {
      unsettled.add(numbers);
    }
    return numbers++;
  }

  Bundle bundle(long number, List<byte[]> items) {
    if (session == 0) {
      session = around.loop().random().nextLong();
    }
    return new Bundle(
        session, number, unsettled.isEmpty() ? number : unsettled.first(), committed, items);
  }

  void learn(long committedIndex) {
    committed = Math.max(committed, committedIndex);
  }

  void onEnded(Flight flight, long bytes) {
    flights.remove(flight);
    unsettled.remove(flight.number());
    waitingBytes.addAndGet(-bytes);
    Lane lane = laneOf(flight.kind);
    if (flight.number() < 0) {
      lane.waiting.remove(flight);
    } else if (!flight.alone) {
      lane.flying--;
      if (!lane.waiting.isEmpty()) {
        scheduleDrain();
      }
    }
  }

  /** Says whether a command is still on its way, which a node that is closing waits for. */
  boolean isBusy() {
    return !arrivals.isEmpty() || flights.stream().anyMatch(flight -> !flight.alone);
  }

  /** Fails every call in hand, and every later one. */
  void end(RondoException why) {
    ending = why;
    for (Flight flight : List.copyOf(flights)) {
      if (why instanceof NoSuchGroupException) {
        flight.onDeleted(why);
      } else {
        flight.fail(why);
      }
    }
  }

  @Override
  public String toString() {
    return "AgreementGroup[" + id + "]";
  }
}
