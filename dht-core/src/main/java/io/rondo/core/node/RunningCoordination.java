package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.rondo.core.Registration;
import io.rondo.core.coordination.CausalMulticast;
import io.rondo.core.coordination.CausalMulticast.Message;
import io.rondo.core.coordination.Coordination;
import io.rondo.core.coordination.DeadlockPolicy;
import io.rondo.core.coordination.Leadership;
import io.rondo.core.coordination.Leadership.Term;
import io.rondo.core.coordination.LockManager;
import io.rondo.core.coordination.Mutex;
import io.rondo.core.coordination.Termination;
import io.rondo.core.coordination.internal.Causal;
import io.rondo.core.coordination.internal.Courier;
import io.rondo.core.coordination.internal.Jobs;
import io.rondo.core.coordination.internal.Leaders;
import io.rondo.core.coordination.internal.Locks;
import io.rondo.core.coordination.internal.Mutexes;
import io.rondo.core.identity.NodeId;
import io.rondo.core.store.Offload;
import io.rondo.core.token.Channels;
import io.rondo.core.transport.internal.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A member's coordination services, with the user's threads on one side and the loop on the other.
 */
final class RunningCoordination implements Coordination {
  private final Participant node;
  private final Calls calls;
  private final Offload offload;
  private final Map<String, Consumer<Message<byte[]>>> listeners = new ConcurrentHashMap<>();
  private final Map<String, Jobs.Desk> desks = new ConcurrentHashMap<>();
  private final NodeId self;
  private final Mutexes mutexes;
  private final Locks locks;
  private final Leaders leaders;
  private final Causal causal;
  private final Jobs jobs;

  RunningCoordination(Participant node) {
    this.node = node;
    calls = node.calls;
    offload = node.host.offload();
    self = node.transport.self().id();
    mutexes = new Mutexes(self, node.loop);
    locks = new Locks(self, node.loop);
    leaders = new Leaders(self, node.loop, offload);
    causal = new Causal(self, node.loop, offload, listeners::get);
    jobs = new Jobs(self, node.loop, desks::get);
  }

  /** Runs on the loop, before the group's first view. */
  void attach(Channels group) {
    List.of(mutexes, locks, leaders, causal, jobs).forEach(service -> service.attach(group));
  }

  @Override
  public Mutex mutex(String name) {
    Names.check("a mutex", name);
    return new GroupMutex(node, mutexes, name);
  }

  @Override
  public LockManager locks(DeadlockPolicy policy) {
    requireNonNull(policy, "policy");
    return () -> new GroupTransaction(node, locks, locks.start(policy));
  }

  @Override
  public Leadership leadership(Consumer<Leadership.Term> listener) {
    Audience<Leadership.Term> audience = new Audience<>(calls, listener);
    Consumer<Leadership.Term> tell = audience::tell;
    calls.post(() -> leaders.watch(tell));
    Registration registration = audience.until(() -> leaders.forget(tell));
    return new Leadership() {
      @Override
      public Optional<Term> term() {
        return leaders.term();
      }

      @Override
      public boolean isLeader() {
        return term().filter(term -> term.leader().equals(self)).isPresent();
      }

      @Override
      public void close() {
        registration.close();
      }
    };
  }

  @Override
  public <M> CausalMulticast<M> causal(String name, Class<M> type, Consumer<Message<M>> listener) {
    requireNonNull(listener, "listener");
    Registration registration =
        register(
            listeners,
            "a causal multicast",
            name,
            raw -> {
              M value = Payloads.decode(type, raw.value(), "the message");
              listener.accept(new Message<>(raw.sender(), value, raw.epoch(), raw.clock()));
            });
    return new CausalMulticast<>() {
      @Override
      public CompletableFuture<Void> send(M message) {
        return calls.compose(
            () -> {
              byte[] body = Payloads.encode(type, message, "message", MAX_MESSAGE_BYTES);
              return calls.perform(() -> causal.multicast(name, body, node.timeout));
            });
      }

      @Override
      public void close() {
        registration.close();
      }
    };
  }

  @Override
  public <T> Termination<T> termination(String name, Class<T> type, Termination.Worker<T> worker) {
    return new GroupTermination<>(
        node,
        jobs,
        name,
        type,
        requireNonNull(worker, "worker"),
        handler ->
            register(
                desks, "a job", name, new Jobs.Desk(handler, new Courier(node.loop, offload))));
  }

  private static <V> Registration register(Map<String, V> open, String what, String name, V value) {
    Names.check(what, name);
    checkState(open.putIfAbsent(name, value) == null, "%s named '%s' is open already", what, name);
    return () -> open.remove(name, value);
  }
}
