package io.rondo.examples.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Node;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Failures;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Says whether the member is on a ring and has caught up on its ranges. */
final class Readiness {
  /** Less than the second after which probes commonly give up. */
  private static final Duration PATIENCE = Duration.ofMillis(750);

  private final Node node;
  private CompletableFuture<Optional<String>> asked = completedFuture(Optional.empty());

  Readiness(Node node) {
    this.node = node;
  }

  /** The node answers late while it catches up, so probes share one question. */
  CompletableFuture<Optional<String>> problem() {
    if (asked.isDone()) {
      asked =
          node.ready(Duration.ZERO)
              .handle(
                  (ready, failure) ->
                      Optional.ofNullable(failure).map(Failures::explain).map(Failure::getMessage));
    }
    return asked
        .copy()
        .completeOnTimeout(
            Optional.of("joining, catching up, or short of members"),
            PATIENCE.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  void serve(RoutingContext context) {
    Answers.when(
        problem(),
        context,
        problem ->
            context
                .response()
                .setStatusCode(problem.isEmpty() ? 200 : 503)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8")
                .end(problem.map(reason -> "not ready: " + reason).orElse("ready") + "\n"));
  }
}
