package io.rondo.examples.http;

import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.TreeMap;

/** Counts and times the requests for values. It lives on the server's loop. */
final class Traffic {
  private static final String REQUESTS = "rondo_http_requests_total";
  private static final String DURATION = "rondo_http_request_duration_seconds";
  private static final double[] BOUNDS = {
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 15
  };

  private static final class Tally {

    final long[] within = new long[BOUNDS.length];
    final Map<Integer, Long> byStatus = new TreeMap<>();
    long count;
    double seconds;

    void add(int status, double taken) {
      byStatus.merge(status, 1L, Long::sum);
      count++;
      seconds += taken;
      for (int i = 0; i < BOUNDS.length; i++) {
        within[i] += taken <= BOUNDS[i] ? 1 : 0;
      }
    }
  }

  private final Map<String, Tally> operations = new TreeMap<>();

  /** Returns {@code handler}, with each answer that it gives counted under {@code operation}. */
  Handler<RoutingContext> counted(String operation, Handler<RoutingContext> handler) {
    Tally tally = operations.computeIfAbsent(operation, name -> new Tally());
    return context -> {
      long start = System.nanoTime();
      context.addHeadersEndHandler(
          answered ->
              tally.add(context.response().getStatusCode(), (System.nanoTime() - start) / 1e9));
      handler.handle(context);
    };
  }

  void writeTo(Exposition out) {
    out.family(REQUESTS, "Requests for values that were answered.");
    operations.forEach(
        (operation, tally) ->
            tally.byStatus.forEach(
                (status, count) ->
                    out.sample(
                        REQUESTS, count, "operation", operation, "code", status.toString())));
    out.family(DURATION, "histogram", "Time from a request's headers to its answer.");
    operations.forEach(
        (operation, tally) -> {
          for (int i = 0; i < BOUNDS.length; i++) {
            out.sample(
                DURATION + "_bucket",
                tally.within[i],
                "operation",
                operation,
                "le",
                Double.toString(BOUNDS[i]));
          }
          out.sample(DURATION + "_bucket", tally.count, "operation", operation, "le", "+Inf");
          out.sample(DURATION + "_sum", tally.seconds, "operation", operation);
          out.sample(DURATION + "_count", tally.count, "operation", operation);
        });
  }
}
