package io.rondo.examples.http;

import static java.util.Objects.requireNonNullElse;

import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.QuotaExceededException;
import io.rondo.core.error.RondoException;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Json;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** How results and failures become responses. */
final class Answers {
  private Answers() {}

  /** Passes the result to {@code answer} on the server's loop, unless the request is over. */
  static <T> Future<?> when(CompletionStage<T> result, RoutingContext context, Consumer<T> answer) {
    return Future.fromCompletionStage(result, context.vertx().getOrCreateContext())
        .map(
            value -> {
              if (!context.response().closed() && !context.response().ended()) {
                answer.accept(value);
              }
              return true;
            })
        .onFailure(context::fail);
  }

  static void json(RoutingContext context, String json) {
    context.response().putHeader(HttpHeaders.CONTENT_TYPE, "application/json").end(json + "\n");
  }

  static void error(RoutingContext context, int status, String message) {
    HttpServerResponse response = context.response();
    if (response.closed() || response.headWritten()) {
      return;
    }
    response.setStatusCode(status);
    if (status == 503) {
      response.putHeader(HttpHeaders.RETRY_AFTER, "1");
    }
    // A client that waits for leave to send its body would take its next request for that body.
    boolean bodyWithheld =
        context.request().headers().contains(HttpHeaders.EXPECT) && !context.request().isEnded();
    if (bodyWithheld) {
      response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    json(context, Json.of(Map.of("error", message)));
    if (bodyWithheld) {
      context.request().connection().close();
    }
  }

  static void failure(RoutingContext context) {
    Throwable thrown = context.failure();
    // The router's own complaints, as of a malformed Host, have a handler of their own.
    if (thrown == null || context.statusCode() == 400) {
      context.next();
      return;
    }
    Throwable cause =
        thrown instanceof CompletionException
            ? requireNonNullElse(thrown.getCause(), thrown)
            : thrown;
    error(context, statusOf(cause), requireNonNullElse(cause.getMessage(), cause.toString()));
  }

  private static int statusOf(Throwable cause) {
    if (cause instanceof Failure
        || cause instanceof IllegalArgumentException
        || cause instanceof LimitExceededException) {
      return 400;
    }
    if (cause instanceof QuotaExceededException) {
      return 507;
    }
    if (cause instanceof DeadlineExceededException) {
      return 504;
    }
    return cause instanceof RondoException ? 503 : 500;
  }
}
