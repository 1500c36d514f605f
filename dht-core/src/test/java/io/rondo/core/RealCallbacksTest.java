package io.rondo.core;

import static io.rondo.core.RealNodes.await;
import static io.rondo.core.RealNodes.towns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The node under test waits for its seed, so callbacks are in place before any call ends. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealCallbacksTest {
  @RegisterExtension final RealNodes nodes = new RealNodes();

  private final CountDownLatch release = new CountDownLatch(1);
  private String seed;
  private Bucket<String> towns;

  @BeforeEach
  void start() throws IOException {
    seed = RealNodes.freeAddress();
    towns = towns(nodes.start(nodes.keyed().join(seed)));
  }

  @AfterEach
  void unblock() {
    release.countDown();
  }

  private void startSeed() {
    nodes.start(nodes.builder().listen(seed));
  }

  private void block() {
    Uninterruptibles.awaitUninterruptibly(release);
  }

  /** Returns once another thread is waiting in {@code future.join()}. */
  private static <T> CompletableFuture<T> joinedElsewhere(CompletableFuture<T> future) {
    AtomicReference<Thread> joiner = new AtomicReference<>();
    CompletableFuture<T> result =
        CompletableFuture.supplyAsync(future::join, task -> joiner.set(new Thread(task)));
    joiner.get().start();
    await("the thread to wait", () -> joiner.get().getState() == Thread.State.WAITING);
    return result;
  }

  @Test
  void blockedCallbacksStallNeitherTheNodeNorEachOther() {
    Queue<String> threads = new ConcurrentLinkedQueue<>();
    for (int i = 0; i < 200; i++) {
      var unused =
          towns
              .put("key " + i, "value")
              .thenRun(
                  () -> {
                    threads.add(Thread.currentThread().getName());
                    block();
                  });
    }
    startSeed();
    await("every callback to start", () -> threads.size() == 200);
    assertThat(towns.get("key 7").thenApply(Optional::orElseThrow).join()).isEqualTo("value");
    assertThat(threads).allMatch(name -> name.startsWith("rondo-callback"));
  }

  @Test
  void callbacksMayJoin() {
    List<CompletableFuture<Optional<String>>> reads =
        IntStream.range(0, 100)
            .mapToObj(i -> "key " + i)
            .map(key -> towns.put(key, "value").thenApply(done -> towns.get(key).join()))
            .toList();
    startSeed();
    assertThat(reads).allSatisfy(read -> assertThat(read.join()).contains("value"));
  }

  @Test
  void joinDoesNotWaitForACallbackOfTheSameFuture() {
    CompletableFuture<Optional<String>> read = towns.get("tomo");
    CompletableFuture<Void> callback = read.thenRun(this::block);
    CompletableFuture<Optional<String>> joined = joinedElsewhere(read);
    startSeed();
    assertThat(joined.join()).isEmpty();
    assertThat(callback).isNotDone();
  }

  @Test
  void everyJoinerGetsTheResult() throws Exception {
    CompletableFuture<Optional<String>> read = towns.get("tomo");
    var joiners = Stream.generate(() -> joinedElsewhere(read)).limit(4).toList();
    startSeed();
    assertThat(read.get()).isEmpty();
    assertThat(joiners).allSatisfy(joiner -> assertThat(joiner.join()).isEmpty());
  }

  @Test
  void timeoutAndCancellationReleaseEveryJoiner() {
    CompletableFuture<Optional<String>> late = towns.get("tomo");
    CompletableFuture<Optional<String>> cancelled = towns.get("tomo");
    var ofLate = List.of(joinedElsewhere(late), joinedElsewhere(late));
    var ofCancelled = List.of(joinedElsewhere(cancelled), joinedElsewhere(cancelled));
    var unused = late.orTimeout(1, TimeUnit.MILLISECONDS);
    cancelled.cancel(true);
    ofLate.forEach(
        each -> assertThatThrownBy(each::join).hasCauseInstanceOf(TimeoutException.class));
    ofCancelled.forEach(
        each -> assertThatThrownBy(each::join).hasCauseInstanceOf(CancellationException.class));

    startSeed();
    assertThat(towns.get("tomo").join()).isEmpty();
    assertThat(cancelled).isCancelled();
  }

  @Test
  void interruptedThreadStillGetsItsResultAndKeepsItsInterrupt() {
    startSeed();
    Thread.currentThread().interrupt();
    assertThat(towns.get("tomo").join()).isEmpty();
    assertThat(Thread.interrupted()).isTrue();
  }
}
