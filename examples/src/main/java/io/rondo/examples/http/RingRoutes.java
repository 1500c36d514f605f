package io.rondo.examples.http;

import com.google.common.base.Stopwatch;
import io.rondo.core.Node;
import io.rondo.core.routing.Lookup;
import io.rondo.examples.cli.Json;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Describes the ring, and the way of a lookup through it. */
final class RingRoutes {
  private static final Duration FRESH = Duration.ofMillis(900);

  /** Positions are the first 16 hexadecimal digits of ids, and too large for a number in JSON. */
  private record Trace(String position, List<String> path, String owner, String address, int hops) {
    static Trace of(long position, Lookup lookup) {
      HexFormat hex = HexFormat.of();
      return new Trace(
          hex.toHexDigits(position),
          lookup.path().stream().map(step -> hex.toHexDigits(step.longValue())).toList(),
          lookup.owner().id().toString(),
          lookup.owner().address().toString(),
          lookup.hops());
    }
  }

  private final Node node;
  private final Stopwatch age = Stopwatch.createStarted();
  private @Nullable CompletableFuture<String> latest;

  RingRoutes(Node node) {
    this.node = node;
  }

  /** However many people look, the ring is asked about once a second; if nobody does, never. */
  void survey(RoutingContext context) {
    if (latest == null || (latest.isDone() && age.elapsed().compareTo(FRESH) > 0)) {
      age.reset().start();
      latest =
          context
              .vertx()
              .executeBlocking(() -> Json.of(Survey.of(node)))
              .toCompletionStage()
              .toCompletableFuture();
    }
    Answers.when(latest, context, json -> Answers.json(context, json));
  }

  void lookUp(RoutingContext context) {
    Target target = Target.of(context.request(), node);
    long position = target.bucket().positionOf(target.key());
    Answers.when(
        node.lookup(position),
        context,
        lookup -> Answers.json(context, Json.of(Trace.of(position, lookup))));
  }
}
