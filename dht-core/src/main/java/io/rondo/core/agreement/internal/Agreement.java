package io.rondo.core.agreement.internal;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.GroupSpec;
import io.rondo.core.agreement.GroupStatus;
import io.rondo.core.agreement.NoSuchGroupException;
import io.rondo.core.agreement.ReplicaContext;
import io.rondo.core.agreement.ReplicaCounts;
import io.rondo.core.agreement.StateMachine;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.ring.Ring;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Names;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's agreement groups, assembled: the callers that every node has, and a member's replicas.
 */
public final class Agreement {
  private static final Duration RING_CALM = Duration.ofMillis(50);
  private static final Duration POLL = Duration.ofMillis(5);

  private final Surroundings around;
  private final Directory directory;
  private final Replicas replicas;
  private final Map<String, Function<ReplicaContext, StateMachine>> types =
      new ConcurrentHashMap<>();
  private final Map<GroupId, Caller> callers = new ConcurrentHashMap<>();
  private final Alarm ringChanged;
  private volatile CompletableFuture<?> machinesClosed = completedFuture(true);

  /** Creates the parts, which do nothing until {@link #start}. */
  public Agreement(Surroundings around) {
    this.around = around;
    directory = new Directory(around);
    replicas = new Replicas(around, directory, this::runnerFor);
    ringChanged = new Alarm(around.loop(), replicas::onRingChange);
  }

  /** Has a member load its replicas and serve. It runs on the loop. */
  public void start(Ring ring) {
    new Porter(replicas, types::containsKey, this::onDeleted).open();
    replicas.load();
    ring.onChange((before, now) -> ringChanged.within(RING_CALM));
  }

  /** See {@link Agreements#host}. */
  public void host(String type, Function<ReplicaContext, StateMachine> machines) {
    Names.check("a type of group", type);
    checkState(
        types.putIfAbsent(type, machines) == null, "groups of type '%s' are hosted already", type);
    around.facilities().post(() -> replicas.all().forEach(Replica::start));
  }

  private @Nullable Runner runnerFor(Replica replica) {
    Function<ReplicaContext, StateMachine> machines = types.get(replica.archive.charter().type());
    if (machines == null) {
      return null;
    }
    ReplicaContext context =
        new ReplicaContext(
            open(replica.group),
            replica.archive.storageName(),
            around.isOnDisk(),
            around.facilities()::spawn);
    return new Runner(around.facilities(), () -> machines.apply(context), replica::halt);
  }

  /** See {@link Agreements#open}. Any thread may call it. */
  public Caller open(GroupId id) {
    return callers.computeIfAbsent(id, absent -> new Caller(id, this, around, directory));
  }

  /** Says whether this node has a copy of a group. It runs on the loop. */
  boolean holds(GroupId id) {
    Replica replica = replicas.find(id.number());
    return replica != null && replica.isActive() && !replica.isBlank();
  }

  /** Finds a group, which must be of {@code type} unless that is null. It runs on the loop. */
  public CompletableFuture<Optional<Caller>> find(String name, @Nullable String type) {
    return read(name).thenApply(listings -> listings.only().map(listing -> open(listing, type)));
  }

  private CompletableFuture<Directory.Listings> read(String name) {
    return around.facilities().persist(() -> directory.read(name));
  }

  private Caller open(Directory.Listing listing, @Nullable String type) {
    if (type != null && !type.equals(listing.type())) {
      throw new NoSuchGroupException(
          "group '%s' is of type '%s', not '%s'"
              .formatted(listing.id().name(), listing.type(), type));
    }
    Caller caller = open(listing.id());
    caller.whereabouts.learn(listing.peers());
    return caller;
  }

  /** See {@link Agreements#create}. It runs on the loop. */
  public CompletableFuture<Caller> create(GroupSpec spec) {
    return find(spec.name(), spec.type())
        .thenCompose(
            found -> found.map(CompletableFuture::completedFuture).orElseGet(() -> found(spec)));
  }

  private CompletableFuture<Caller> found(GroupSpec spec) {
    return new Founding(around, directory, spec)
        .run()
        .thenCompose(listings -> grown(open(listings.only().orElseThrow(), spec.type())));
  }

  /** Waits a while for all voters, or the first writes would rest on one member. */
  private static CompletableFuture<Caller> grown(Caller group) {
    return Attempts.attempt(group.steerUntil(new byte[0], GroupStatus::settled))
        .thenApply(settled -> group);
  }

  /** See {@link Agreements#recover}. It runs on the loop. */
  public CompletableFuture<Caller> recover(String name) {
    return find(name, null)
        .thenApply(
            found ->
                found.orElseThrow(
                    () -> new NoSuchGroupException("there is no group '" + name + "'")))
        .thenCompose(
            old ->
                Recovery.of(around, old.id())
                    .thenCompose(
                        next ->
                            next.equals(old.id())
                                ? completedFuture(old)
                                : delete(old.id()).thenCompose(gone -> grown(open(next)))));
  }

  /** See {@link Agreements#countsOn}. It runs on the loop. */
  public CompletableFuture<ReplicaCounts> countsOn(Peer member) {
    return around.transport().request(member, Errands.COUNT, true);
  }

  CompletableFuture<Boolean> delete(GroupId id) {
    return read(id.name())
        .thenCompose(
            listings ->
                around
                    .facilities()
                    .persist(() -> directory.delete(id))
                    .thenCompose(
                        marked ->
                            Attempts.gather(
                                listings.peersOf(id),
                                peer ->
                                    around.transport().request(peer, Errands.DELETE, id.number()))))
        .thenApply(told -> onDeleted(id));
  }

  @CanIgnoreReturnValue
  boolean onDeleted(GroupId id) {
    Caller caller = callers.remove(id);
    if (caller != null) {
      caller.end(new NoSuchGroupException("group " + id + " has been deleted"));
    }
    return caller != null;
  }

  /** Runs {@code copy} while the journal has the whole state of every machine, durable ones too. */
  public <T> CompletableFuture<T> whileWhole(Supplier<CompletableFuture<T>> copy) {
    List<Applier> appliers =
        replicas.active().stream()
            .filter(replica -> !replica.isBlank())
            .map(Replica::applier)
            .toList();
    return Attempts.gather(appliers, Applier::pin)
        .thenCompose(images -> copy.get())
        .whenComplete((result, failure) -> appliers.forEach(Applier::unpin));
  }

  /** Lets calls in hand finish, and then hands over this member's votes. It runs on the loop. */
  public CompletableFuture<List<Boolean>> leave() {
    CompletableFuture<Boolean> idle = new CompletableFuture<>();
    awaitIdle(idle, around.loop().nanoTime() + around.timeout().toNanos());
    return idle.thenCompose(done -> Departure.of(replicas));
  }

  private void awaitIdle(CompletableFuture<Boolean> idle, long deadlineNanos) {
    if (around.loop().nanoTime() - deadlineNanos < 0
        && callers.values().stream().anyMatch(Caller::isBusy)) {
      around.loop().schedule(POLL, () -> awaitIdle(idle, deadlineNanos));
    } else {
      idle.complete(true);
    }
  }

  /** Ends every call and replica. It runs on the loop. */
  public void stop() {
    ringChanged.stop();
    callers.values().forEach(caller -> caller.end(closed()));
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    machinesClosed = over;
    around.loop().supervise(replicas.stop().thenRun(() -> over.complete(true)));
    if (!over.isDone()) {
      around.loop().schedule(around.timeout(), () -> over.complete(false));
    }
  }

  /** Completes once a node that has stopped has closed its state machines, or given up on that. */
  public CompletableFuture<?> machinesClosed() {
    return machinesClosed;
  }

  static NodeClosedException closed() {
    return new NodeClosedException("the node is closed");
  }
}
