package io.rondo.core.async;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Bucket;
import io.rondo.core.sim.Sims;
import io.rondo.core.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class FuturesTest {
  @Test
  void aBatchWaitsForTheOneBeforeAndResultsKeepTheirOrder() {
    List<CompletableFuture<Integer>> calls = new ArrayList<>();
    CompletableFuture<List<Integer>> results =
        Futures.map(
            List.of(0, 1, 2),
            2,
            item -> {
              calls.add(new CompletableFuture<>());
              return calls.get(item);
            });
    calls.get(1).complete(11);
    assertThat(calls).hasSize(2);
    calls.get(0).complete(10);
    calls.get(2).complete(12);
    assertThat(results).isCompletedWithValue(List.of(10, 11, 12));
  }

  @Test
  void aCallThatThrowsFailsTheResultAndEndsTheCalls() {
    List<Integer> called = new ArrayList<>();
    CompletableFuture<List<Integer>> results =
        Futures.map(
            List.of(0, 1),
            1,
            item -> {
              called.add(item);
              return completedFuture(1 / item);
            });
    assertThat(results.handle((value, failure) -> Futures.cause(failure)).join())
        .isInstanceOf(ArithmeticException.class);
    assertThat(called).containsExactly(0);
  }

  @Test
  void aFailureWaitsForTheOtherParts() {
    CompletableFuture<Integer> slow = new CompletableFuture<>();
    CompletableFuture<Void> all = Futures.allOf(List.of(failedFuture(new Exception()), slow));
    assertThat(all).isNotDone();
    slow.complete(1);
    assertThat(all).isCompletedExceptionally();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void waitingRunsASimulationThoughTheFirstCallsAreDone() {
    Bucket<String> towns = Simulation.of(1, Sims.ROUTING, 1).node(0).bucket("towns", String.class);
    towns.put("tomo", "Saitama").join();
    CompletableFuture<List<Optional<String>>> found =
        Futures.map(
            List.of("", "", "", "tomo"),
            2,
            key -> key.isEmpty() ? completedFuture(Optional.<String>empty()) : towns.get(key));
    assertThat(found.join()).last().isEqualTo(Optional.of("Saitama"));
  }
}
