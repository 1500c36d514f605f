package io.rondo.examples.http;

import static io.rondo.core.Bucket.MAX_VALUE_BYTES;

import io.rondo.core.Bucket;
import io.rondo.core.Node;
import io.rondo.core.error.OverloadedException;
import io.rondo.examples.cli.Durations;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Gets, puts and removes values, which are the bodies of requests and responses as they are. */
final class StoreRoutes {
  private final Node node;
  private final Budget budget;
  private final Reads reads;

  StoreRoutes(Node node, Budget budget, Reads reads) {
    this.node = node;
    this.budget = budget;
    this.reads = reads;
  }

  void get(RoutingContext context) {
    Target target = Target.of(context.request(), node);
    reads.when(
        () -> target.bucket().get(target.key()),
        context,
        found ->
            found.ifPresentOrElse(
                value -> send(value, context),
                () -> Answers.error(context, 404, "the key is absent")));
  }

  /** Whatever the bytes are, a browser would only save them. */
  private void send(byte[] value, RoutingContext context) {
    int length = value.length;
    budget.take(length);
    context
        .response()
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/octet-stream")
        .putHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment")
        .putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(length))
        .end(Buffer.buffer(value))
        .onComplete(written -> budget.giveBack(length));
  }

  void remove(RoutingContext context) {
    Target target = Target.of(context.request(), node);
    acknowledge(target.bucket().remove(target.key()), context);
  }

  void put(RoutingContext context) {
    HttpServerRequest request = context.request();
    Target target = Target.of(request, node, "ttl");
    Optional<Duration> ttl = Optional.ofNullable(request.getParam("ttl")).map(Durations::parse);
    String announced = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    if (announced != null && Long.parseLong(announced) > MAX_VALUE_BYTES) {
      refuseAsTooLarge(context);
      return;
    }
    new Upload(context, target, ttl).start();
  }

  private static void acknowledge(CompletableFuture<Void> write, RoutingContext context) {
    Answers.when(write, context, done -> context.response().setStatusCode(204).end());
  }

  private static void refuseAsTooLarge(RoutingContext context) {
    Answers.error(
        context,
        413,
        "a value has at most %d MiB (%d bytes); nothing was stored"
            .formatted(MAX_VALUE_BYTES >> 20, MAX_VALUE_BYTES));
  }

  /** A body on its way in. Once it is refused, the rest of it is dropped as it comes. */
  private final class Upload {
    private final RoutingContext context;
    private final Target target;
    private final Optional<Duration> ttl;
    private Buffer body = Buffer.buffer();
    private boolean over;

    Upload(RoutingContext context, Target target, Optional<Duration> ttl) {
      this.context = context;
      this.target = target;
      this.ttl = ttl;
    }

    void start() {
      context.addEndHandler(ended -> release());
      context.request().handler(this::add).endHandler(whole -> store());
      if (context.request().headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
        context.response().writeContinue();
      }
    }

    private void release() {
      over = true;
      budget.giveBack(body.length());
      body = Buffer.buffer();
    }

    private void add(Buffer part) {
      if (over) {
        return;
      }
      if (body.length() + part.length() > MAX_VALUE_BYTES) {
        refuseAsTooLarge(context);
        return;
      }
      try {
        budget.take(part.length());
        body.appendBuffer(part);
      } catch (OverloadedException e) {
        context.fail(e);
      }
    }

    private void store() {
      if (over) {
        return;
      }
      Bucket<byte[]> bucket = target.bucket();
      byte[] value = body.getBytes();
      try {
        CompletableFuture<Void> write =
            ttl.isEmpty()
                ? bucket.put(target.key(), value)
                : bucket.put(target.key(), value, ttl.get());
        // The node has the value until the write ends, even if the client leaves before that.
        int length = value.length;
        body = Buffer.buffer();
        acknowledge(write.whenComplete((done, failure) -> budget.giveBack(length)), context);
      } catch (IllegalArgumentException e) {
        context.fail(e);
      }
    }
  }
}
