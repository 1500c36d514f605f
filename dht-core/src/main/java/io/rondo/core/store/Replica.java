package io.rondo.core.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.store.Access.Answer;
import io.rondo.core.store.Access.Verdict;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Transport;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves reads and writes, but only those addressed to a view in which this node counts. */
final class Replica {
  private final Transport transport;
  private final Peer self;
  private final Offload offload;
  private final Holdings holdings;
  private final Storage storage;
  private final Shelf shelf;
  private final Shards shards;
  private final Rules rules;
  private final Policy policy;
  private long writes;

  Replica(
      Transport transport,
      Holdings holdings,
      Storage storage,
      Shelf shelf,
      Shards shards,
      Rules rules,
      Offload offload,
      Policy policy) {
    this.transport = transport;
    this.offload = offload;
    this.self = transport.self();
    this.holdings = holdings;
    this.storage = storage;
    this.shelf = shelf;
    this.shards = shards;
    this.rules = rules;
    this.policy = policy;
    transport.handle(Access.GET, this::onGet);
    transport.handle(Access.PUT, this::onPut);
    transport.handle(Access.PUT_ALL, this::onPutAll);
    transport.handle(Access.ASK, this::onAsk);
    transport.serve(Access.SCAN, this::onScan);
  }

  /** Returns how many writes have reached this replica directly, not by repair. */
  long writes() {
    return writes;
  }

  private void onGet(Peer from, Access.Get get, Reply<Answer> reply) {
    Holding holding = holdings.get(get.key().position());
    Verdict refusal = refusal(holding, get.viewId());
    if (refusal != null && !standsBy(holding, get.viewId(), get.key().kind())) {
      reply.succeed(explain(refusal, get.key().position(), get.viewId()));
      return;
    }
    if (refusesForLackOfRule(get.key(), reply)) {
      return;
    }
    storage.run(
        engine -> {
          Entry held = engine.get(get.key());
          if (held == null) {
            return Answer.of(Verdict.ABSENT);
          }
          if (get.known() == Access.NAME_ONLY) {
            return Answer.saying(Verdict.SUMMED_UP, Access.nameOf(held));
          }
          return held.nonce() == get.known() ? Answer.of(Verdict.AGREED) : Answer.found(held);
        },
        reply);
  }

  private void onPut(Peer from, Access.Put put, Reply<Answer> reply) {
    Holding holding = holdings.get(put.entry().position());
    Verdict refusal = refusal(holding, put.viewId());
    if (refusal != null
        && !isCatchingUp(holding, put.viewId())
        && !standsBy(holding, put.viewId(), put.entry().kind())) {
      reply.succeed(explain(refusal, put.entry().position(), put.viewId()));
      return;
    }
    writes++;
    if (!put.entry().kind().isChecked()) {
      shelf.write(from.id(), put.entry(), refusal, reply);
    } else if (!refusesForLackOfRule(put.entry().key(), reply)) {
      answer(
          shelf.writeChecked(from.id(), put.entry()),
          () -> refusal(holdings.get(put.entry().position()), put.viewId()),
          reply);
    }
  }

  /** Such a member keeps a write, or it would never draw level; it just has no say. */
  private boolean isCatchingUp(Holding holding, long viewId) {
    View view = holding.view();
    return !holding.counted() && view != null && view.id() == viewId && view.includes(self);
  }

  private void onPutAll(Peer from, Access.PutAll put, Reply<Answer> reply) {
    Verdict refusal = refusal(put.shard(), put.viewId());
    if (refusal != null && !isCatchingUp(holdings.get(put.shard().position()), put.viewId())) {
      reply.succeed(explain(refusal, put.shard().position(), put.viewId()));
    } else if (!refusesForLackOfRule(put.shard(), reply)) {
      writes += put.entries().size();
      answer(
          shelf.writeAll(from.id(), put.shard(), put.entries()),
          () -> refusal(put.shard(), put.viewId()),
          reply);
    }
  }

  private void onAsk(Peer from, Access.Ask ask, Reply<Answer> reply) {
    Verdict refusal = refusal(ask.shard(), ask.viewId());
    if (refusal != null) {
      reply.succeed(explain(refusal, ask.shard().position(), ask.viewId()));
    } else if (!refusesForLackOfRule(ask.shard(), reply)) {
      Verdict form = ask.inFull() ? Verdict.ANSWERED : Verdict.SUMMED_UP;
      answer(
          shards.answer(ask).thenApply(said -> Answer.saying(form, said)),
          () -> refusal(ask.shard(), ask.viewId()),
          reply);
    }
  }

  private boolean refusesForLackOfRule(Key key, Reply<Answer> reply) {
    boolean lacking = rules.lacksRuleOf(key);
    if (lacking) {
      reply.succeed(Answer.rejected(Verdict.NO_RULE, rules.describeLack(key)));
    }
    return lacking;
  }

  /** The range may be handed on while a rule runs, so the view is judged once the work is done. */
  private void answer(
      CompletableFuture<Answer> work, Supplier<@Nullable Verdict> judge, Reply<Answer> reply) {
    var unused =
        work.whenComplete(
            (answer, failure) -> {
              Verdict refusal = judge.get();
              if (failure == null) {
                reply.succeed(refusal == null ? answer : Answer.of(refusal));
              } else if (Futures.cause(failure) instanceof InvalidRecordException invalid) {
                reply.succeed(
                    Answer.rejected(Verdict.INVALID, String.valueOf(invalid.getMessage())));
              } else {
                reply.fail(transport.asRoutine(failure));
              }
            });
  }

  private CompletableFuture<Answer> onScan(Peer from, Access.Select select) {
    Selection selection = select.selection();
    SpanMap.Piece<Holding> piece = holdings.pieceAt(selection.span().first());
    Verdict refusal = refusal(piece.value(), select.viewId());
    if (refusal != null) {
      return completedFuture(Answer.of(refusal));
    }
    return storage
        .submit(
            engine -> Slice.of(engine, selection.span().within(piece.span()), selection::includes))
        .thenCompose(
            slice ->
                selection.filter().isEmpty() ? completedFuture(slice) : filter(slice, selection))
        .thenApply(Answer::sliced);
  }

  /** Tombstones pass, or a replica that missed a removal would bring the element back. */
  private CompletableFuture<Slice> filter(Slice slice, Selection selection) {
    Selection.Filter filter = policy.filters.get(selection.filter());
    if (filter == null) {
      throw transport.notServed(
          "the filter '" + selection.filter() + "'; register it on every member");
    }
    return offload.run(
        () -> {
          try {
            Predicate<Entry> test = filter.given(selection.argument());
            return new Slice(
                slice.reached(),
                slice.entries().stream()
                    .filter(entry -> entry.isTombstone() || test.test(entry))
                    .toList());
          } catch (RuntimeException e) {
            throw new UnavailableException(
                "the filter '%s' failed on %s: %s".formatted(selection.filter(), self, e));
          }
        });
  }

  /** An old copy of a blob with no owner could outlast its tombstone, and is not shown. */
  private static boolean standsBy(Holding holding, long viewId, Key.Kind kind) {
    return standsBy(holding, viewId) && kind.isChecked() && kind != Key.Kind.BLOB;
  }

  /** Says whether it is asked as a bystander, about a range that it once held. */
  private static boolean standsBy(Holding holding, long viewId) {
    return viewId == Access.NO_VIEW && holding.countedEpoch() > 0;
  }

  private Answer explain(Verdict refusal, long position, long viewId) {
    SpanMap.Piece<Holding> piece = holdings.pieceAt(position);
    View view = piece.value().view();
    return view == null || view.id() == viewId
        ? Answer.of(refusal)
        : Answer.referring(new Access.Referral(piece.span(), view));
  }

  /** A shard is served whole or not at all. */
  private @Nullable Verdict refusal(Key shard, long viewId) {
    return holdings.pieces(shard.elements().span()).stream()
        .filter(piece -> !standsBy(piece.value(), viewId))
        .map(piece -> refusal(piece.value(), viewId))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Verdict refusal(Holding holding, long viewId) {
    if (!holding.counted() || requireNonNull(holding.view()).id() != viewId) {
      return Verdict.NOT_IN_VIEW;
    }
    return policy.isRingLargeEnough() ? null : Verdict.TOO_FEW;
  }
}
