package io.rondo.core.node;

import io.rondo.core.Admissions;
import io.rondo.core.agreement.Agreements;
import io.rondo.core.agreement.atomic.AtomicAgreements;
import io.rondo.core.agreement.internal.Agreement;
import io.rondo.core.agreement.internal.Doorkeeper;
import io.rondo.core.agreement.internal.Facilities;
import io.rondo.core.agreement.internal.Surroundings;
import io.rondo.core.transport.internal.Replies;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** A node's agreement groups, joined to its threads. */
final class NodeAgreements implements Facilities {
  private final Participant node;
  private final Agreement agreement;
  private final AtomicAgreements api;

  NodeAgreements(Participant node, Admissions admissions) {
    this.node = node;
    Surroundings around =
        new Surroundings(
            node.transport,
            node.lookups,
            node.records().operations(),
            node.host.storage(),
            this,
            new Doorkeeper(node.host.identity(), admissions::ruleFor),
            node.timeout,
            node.stopped);
    agreement = new Agreement(around);
    api = new AtomicAgreements(around, agreement);
  }

  Agreements api() {
    return api;
  }

  void start() {
    if (node.member != null) {
      agreement.start(node.member.ring());
    }
  }

  /** Runs a task that copies the storage, once that holds every group's whole state. */
  <T> CompletableFuture<T> backUp(Supplier<T> copy) {
    return agreement.whileWhole(() -> node.host.storage().submit(engine -> copy.get()));
  }

  /** Gives up locks, and then hands over votes. It runs on the loop. */
  CompletableFuture<?> leave() {
    return api.resign().thenCompose(resigned -> agreement.leave());
  }

  void stop() {
    api.stop();
    agreement.stop();
  }

  /** Waits, once the node has stopped, until its state machines have let go of their files. */
  void awaitMachines() {
    await(agreement.machinesClosed());
  }

  @Override
  public <T, U> Handoff<T, U> handoff(Function<T, U> convert) {
    Promise<U> promise = node.host.newPromise();
    return new Handoff<>(
        promise, Replies.of(value -> promise.settle(() -> convert.apply(value)), promise::reject));
  }

  @Override
  public <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> work) {
    return node.calls.run(work);
  }

  @Override
  public <T> CompletableFuture<Void> perform(Supplier<CompletableFuture<T>> work) {
    return node.calls.perform(work);
  }

  @Override
  public <T> CompletableFuture<T> persist(Supplier<CompletableFuture<T>> attempt) {
    return node.calls.persist(node.timeout, attempt);
  }

  @Override
  public void post(Runnable task) {
    node.calls.post(task);
  }

  @Override
  public void spawn(Runnable task) {
    node.host.spawn(task);
  }

  @Override
  public void await(CompletableFuture<?> future) {
    node.host.await(future);
  }
}
