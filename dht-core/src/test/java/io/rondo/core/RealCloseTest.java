package io.rondo.core;

import static io.rondo.core.RealNodes.await;
import static io.rondo.core.RealNodes.towns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import io.rondo.core.error.NodeClosedException;
import io.rondo.core.error.RondoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a node ends, every future ends, and its threads and port are freed. */
@Timeout(120)
class RealCloseTest {
  @RegisterExtension final RealNodes nodes = new RealNodes();

  private final Set<Thread> earlier = Thread.getAllStackTraces().keySet();

  private Set<Thread> newThreads() {
    return Sets.difference(Thread.getAllStackTraces().keySet(), earlier);
  }

  private void assertFreed(Node node) throws IOException {
    new ServerSocket(node.self().address().port(), 1, RealNodes.LOOPBACK).close();
    await(
        "the threads to end",
        () -> newThreads().stream().noneMatch(thread -> thread.getName().startsWith("rondo")));
  }

  private static void assertClosed(CompletableFuture<?> call) {
    assertThatThrownBy(call::join).hasCauseInstanceOf(NodeClosedException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void endingUnderLoadEndsEveryCall(boolean gracefully) throws Exception {
    Node first = nodes.founder();
    Node node = nodes.joining(first);
    Queue<CompletableFuture<?>> calls = new ConcurrentLinkedQueue<>();
    Semaphore window = new Semaphore(500);
    AtomicBoolean ended = new AtomicBoolean();
    Thread load =
        new Thread(
            () -> {
              for (int i = 0; !ended.get(); i++) {
                window.acquireUninterruptibly();
                CompletableFuture<?> call =
                    i % 50 == 0 ? node.members() : towns(node).put("key " + i % 1000, "value");
                calls.add(call.whenComplete((value, failure) -> window.release()));
              }
            });
    load.start();
    await("some load", () -> calls.size() > 2000);
    if (gracefully) {
      node.close();
    } else {
      node.halt();
    }
    ended.set(true);
    load.join();
    for (CompletableFuture<?> call : calls) {
      if (call.handle((value, failure) -> failure != null).get()) {
        assertClosed(call);
      }
    }
    first.halt();
    assertFreed(node);
  }

  @Test
  void closingDuringAJoinEndsTheCallsThatWaitForIt() throws IOException {
    ServerSocket mute = nodes.closing(new ServerSocket(0, 50, RealNodes.LOOPBACK));
    Node node =
        nodes.start(
            nodes.keyed().timeout(Duration.ofSeconds(1)).join("127.0.0.1:" + mute.getLocalPort()));
    CompletableFuture<Void> ready = node.ready(Duration.ofDays(1));
    CompletableFuture<Void> write = towns(node).put("tomo", "Saitama");
    nodes.closing(mute.accept());
    node.close();
    assertClosed(ready);
    assertThatThrownBy(write::join).hasCauseInstanceOf(RondoException.class);
    assertFreed(node);
  }

  @Test
  void closesFromACallbackAndTwiceAndThenRefusesCalls() throws IOException {
    String seed = RealNodes.freeAddress();
    Node node = nodes.start(nodes.keyed().join(seed));
    CompletableFuture<Void> closed = node.ready().thenRun(node::close);
    Node first = nodes.start(nodes.builder().listen(seed));
    closed.join();
    node.close();
    node.halt();
    assertClosed(towns(node).put("tomo", "Saitama"));
    assertClosed(towns(node).get("tomo"));
    assertClosed(towns(node).getAll(List.of("tomo")));
    assertClosed(node.ready());
    assertClosed(node.members());
    assertClosed(node.status());
    first.close();
    assertFreed(node);
  }

  @Test
  void takenPortIsNamedAndLeavesNothingBehind() throws IOException {
    Node first = nodes.founder();
    assertThatThrownBy(nodes.builder().listen(first.address())::start)
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining(first.address());
    first.close();
    assertFreed(first);
  }

  @Test
  void idleNodeHasOneThread() {
    Node node = nodes.founder();
    towns(node).put("tomo", "Saitama").thenRun(() -> {}).join();
    await("the spare threads to end", () -> newThreads().size() <= 1);
    assertThat(newThreads()).singleElement().asString().contains("rondo-loop");
  }
}
