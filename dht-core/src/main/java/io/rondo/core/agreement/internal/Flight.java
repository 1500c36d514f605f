package io.rondo.core.agreement.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.agreement.OutcomeUnknownException;
import io.rondo.core.error.DeadlineExceededException;
import io.rondo.core.error.HandlerException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.runtime.Backoff;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Replies;
import io.rondo.core.transport.internal.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One batch of a caller's, from its first item until each has its outcome. */
final class Flight {
  private static final int MAX_ITEMS = 1024;
  private static final int MAX_BYTES = 256 << 10;

  /** One call of the user's. */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
  record Item(Call.Kind kind, byte[] bytes, Duration timeout, boolean alone, Reply<byte[]> reply) {}

  final Call.Kind kind;
  final boolean alone;

  private final Caller caller;
  private final Surroundings around;
  private final Duration timeout;
  private final long openedNanos;
  private final Loop.Timer deadline;
  private final List<Item> items = new ArrayList<>();
  private final Backoff pauses = new Backoff(Duration.ofMillis(2), Duration.ofMillis(50));
  private byte[] bundle = {};
  private long number = -1;
  private int bytes;
  private int answered;
  private int misses;
  private boolean awaited;
  private boolean mayHaveApplied;
  private boolean over;
  private @Nullable RondoException deletion;
  private String obstacle = "no leader was found";

  Flight(Caller caller, Item first) {
    this.caller = caller;
    around = caller.around;
    kind = first.kind();
    alone = first.alone();
    timeout = first.timeout();
    openedNanos = around.loop().nanoTime();
    deadline = around.loop().schedule(timeout, this::expire);
    items.add(first);
    bytes = first.bytes().length;
  }

  long number() {
    return number;
  }

  /** Takes another item, if it has room and the same deadline is near enough. */
  boolean add(Item item, long nowNanos) {
    boolean fits =
        items.size() < MAX_ITEMS
            && bytes + item.bytes().length <= MAX_BYTES
            && item.timeout().equals(timeout)
            && nowNanos - openedNanos < timeout.toNanos() / 32;
    if (fits) {
      items.add(item);
      bytes += item.bytes().length;
    }
    return fits;
  }

  void launch() {
    number = caller.number(this);
    List<byte[]> all = new ArrayList<>(items.size());
    items.forEach(item -> all.add(item.bytes()));
    bundle = caller.bundle(number, all).toBytes();
    send();
  }

  private void send() {
    if (over) {
      return;
    }
    boolean own = kind == Call.Kind.NEARBY && misses == 0 && caller.hasOwnReplica();
    Peer target = own ? around.self() : caller.whereabouts.guess();
    if (target == null) {
      miss(null, null);
      return;
    }
    if (kind == Call.Kind.COMMAND && around.transport().connected(target.id()) == null) {
      // A command that fails on its way is in doubt, so something harmless does the dialling.
      around
          .transport()
          .call(
              target,
              Errands.INSPECT,
              caller.id().number(),
              Replies.of(there -> send(), failure -> onFailure(target, failure)));
      return;
    }
    Call call =
        new Call(
            caller.id().number(),
            kind == Call.Kind.NEARBY && !own ? Call.Kind.QUERY : kind,
            answered,
            bundle);
    AtomicBoolean sent = new AtomicBoolean();
    awaited = true;
    around
        .transport()
        .call(
            target,
            alone ? Call.RPC.withTimeout(timeout) : Call.RPC,
            call,
            Replies.of(
                answer -> onAnswer(target, answer),
                failure -> {
                  awaited = false;
                  mayHaveApplied |= sent.get() && !isBar(failure);
                  onFailure(target, failure);
                }));
    sent.set(true); // A failure before this point is the transport's refusal to send.
  }

  private void onFailure(Peer target, RondoException failure) {
    if (isBar(failure)) {
      fail(failure);
      return;
    }
    obstacle = String.valueOf(failure.getMessage());
    miss(target, null);
  }

  private static boolean isBar(RondoException failure) {
    return failure instanceof RefusedException refusal
        && refusal.reason() == RefusedException.Reason.NOT_ADMITTED;
  }

  private void onAnswer(Peer target, Answer answer) {
    awaited = false;
    caller.learn(answer.index());
    if (over) {
      return;
    }
    switch (answer.verdict()) {
      case DONE -> {
        deliver(answer.results());
        caller.whereabouts.onServed(target);
      }
      case ELSEWHERE -> {
        obstacle =
            target.equals(answer.leader()) ? "its leader is too busy" : "no leader was found";
        miss(target, answer.leader());
      }
      case INTERRUPTED -> {
        mayHaveApplied = true;
        miss(target, null);
      }
      case CONFLICT ->
          around
              .loop()
              .supervise(
                  caller
                      .whereabouts
                      .conflict()
                      .thenAccept(
                          found -> found.ifPresentOrElse(this::fail, () -> miss(target, target))));
      case EXPIRED -> {
        if (mayHaveApplied) {
          fail(new UnavailableException("the group no longer remembers this caller"));
        } else {
          launch();
        }
      }
      case FORGOTTEN -> {
        mayHaveApplied = true;
        fail(new UnavailableException("it was applied, but its result is no longer kept"));
      }
    }
  }

  private void deliver(List<Result> results) {
    mayHaveApplied = true;
    for (Result result : results.subList(0, Math.min(results.size(), items.size() - answered))) {
      Reply<byte[]> reply = items.get(answered++).reply();
      if (result.refused()) {
        reply.fail(new HandlerException(new String(result.bytes(), UTF_8)));
      } else {
        reply.succeed(result.bytes());
      }
    }
    if (answered < items.size()) {
      send();
    } else {
      end();
    }
  }

  private void miss(@Nullable Peer target, @Nullable Peer hint) {
    if (over) {
      return;
    }
    if (deletion != null) {
      fail(deletion);
      return;
    }
    misses++;
    if (target == null) {
      around.loop().supervise(caller.whereabouts.refresh().thenRun(() -> retry(misses == 1)));
    } else {
      caller.whereabouts.onMiss(target, hint);
      retry(misses <= 2 && hint != null && !hint.equals(target));
    }
  }

  private void retry(boolean atOnce) {
    around.loop().schedule(atOnce ? Duration.ZERO : pauses.next(), this::send);
  }

  private void expire() {
    String why = awaited ? "its leader has not answered" : caller.whereabouts.problemOr(obstacle);
    String message =
        "group %s did not serve within %d ms: %s".formatted(caller.id(), timeout.toMillis(), why);
    fail(awaited ? new DeadlineExceededException(message) : new UnavailableException(message));
  }

  /** A command that is on its way waits for the answer, which may show that it was not taken. */
  void onDeleted(RondoException why) {
    if (kind == Call.Kind.COMMAND && awaited && !mayHaveApplied) {
      deletion = why;
    } else {
      fail(why);
    }
  }

  void fail(RondoException cause) {
    if (over) {
      return;
    }
    RondoException failure =
        kind == Call.Kind.COMMAND && (mayHaveApplied || awaited)
            ? new OutcomeUnknownException(
                "the outcome of a command is unknown: " + cause.getMessage())
            : cause;
    end();
    items.subList(answered, items.size()).forEach(item -> item.reply().fail(failure));
  }

  private void end() {
    over = true;
    deadline.cancel();
    caller.onEnded(this, bytes + (long) items.size() * Caller.ITEM_BYTES);
  }
}
