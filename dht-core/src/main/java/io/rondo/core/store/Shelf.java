package io.rondo.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.store.Access.Answer;
import io.rondo.core.store.Access.Verdict;
import io.rondo.core.transport.internal.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one way that versions from outside, written or repaired, get into this node's storage. */
final class Shelf {
  /** Past this much waiting for the disk or for a rule, writers are told to hold off. */
  private static final long MAX_WAITING_BYTES = 64 << 20;

  private final Holdings holdings;
  private final Storage storage;
  private final Janitor janitor;
  private final Subscribers subscribers;
  private final Rules rules;
  private final Quotas quotas;
  private final Shards shards;
  private final Turns merges = new Turns();
  private long waitingBytes;

  Shelf(
      Holdings holdings,
      Storage storage,
      Janitor janitor,
      Subscribers subscribers,
      Rules rules,
      Quotas quotas,
      Shards shards) {
    this.shards = shards;
    this.subscribers = subscribers;
    this.holdings = holdings;
    this.storage = storage;
    this.janitor = janitor;
    this.rules = rules;
    this.quotas = quotas;
  }

  /** Stores a caller's write, and answers with the verdict, or with {@code instead} if given. */
  void write(NodeId writer, Entry entry, @Nullable Verdict instead, Reply<Answer> reply) {
    int size = entry.bytes().length;
    if (waitingBytes > MAX_WAITING_BYTES) {
      reply.fail(behind());
      return;
    }
    janitor.expect(entry);
    waitingBytes += size;
    storage.run(
        engine -> offer(engine, writer, entry, 0),
        new Reply<>() {
          @Override
          public void succeed(Answer answer) {
            waitingBytes -= size;
            if (answer.verdict() == Verdict.AGREED) {
              subscribers.publish(entry);
              if (entry.kind() == Key.Kind.SHARDED) {
                var unused = shards.onStored(List.of(entry));
              }
            }
            reply.succeed(instead == null ? answer : Answer.of(instead));
          }

          @Override
          public void fail(RondoException failure) {
            waitingBytes -= size;
            reply.fail(failure);
          }
        });
  }

  /** Stores a caller's write of a checked kind, if it passes its rule. */
  CompletableFuture<Answer> writeChecked(NodeId writer, Entry entry) {
    if (waitingBytes > MAX_WAITING_BYTES) {
      return failedFuture(behind());
    }
    Referee referee = rules.refereeOf(entry.key());
    int size = entry.bytes().length;
    waitingBytes += size;
    return referee
        .check(entry)
        .whenComplete((checked, failure) -> waitingBytes -= size)
        .thenCompose(
            checked -> {
              if (entry.kind() == Key.Kind.RULED) {
                return merge(writer, entry);
              }
              CompletableFuture<Answer> answer = new CompletableFuture<>();
              write(writer, entry, null, Reply.into(answer));
              return answer;
            });
  }

  /** Stores a caller's records of one shard, if all pass its rule, and has them indexed. */
  CompletableFuture<Answer> writeAll(NodeId writer, Key shard, List<Entry> entries) {
    if (waitingBytes > MAX_WAITING_BYTES) {
      return failedFuture(behind());
    }
    int size = OfferAll.sizeOf(entries);
    waitingBytes += size;
    return rules
        .refereeOf(shard)
        .checkAll(entries)
        .thenCompose(genuine -> storeAll(writer, genuine))
        .whenComplete((answer, failure) -> waitingBytes -= size);
  }

  private CompletableFuture<Answer> storeAll(NodeId writer, List<Entry> entries) {
    return storage
        .submit(engine -> entries.stream().map(entry -> offer(engine, writer, entry, 0)).toList())
        .thenCompose(
            answers -> {
              List<Entry> stored =
                  IntStream.range(0, entries.size())
                      .filter(i -> answers.get(i).verdict() == Verdict.AGREED)
                      .mapToObj(entries::get)
                      .toList();
              Answer answer =
                  answers.stream()
                      .filter(Answer::isRefusal)
                      .findFirst()
                      .orElse(Answer.of(Verdict.AGREED));
              return shards.onStored(stored).thenApply(indexed -> answer);
            });
  }

  private static OverloadedException behind() {
    return new OverloadedException("a replica's disk is 64 MiB behind");
  }

  /** A user's merge may not run in a storage task, so those of one key take turns instead. */
  private CompletableFuture<Answer> merge(@Nullable NodeId writer, Entry entry) {
    Referee referee = rules.refereeOf(entry.key());
    int size = entry.bytes().length;
    waitingBytes += size;
    return merges
        .take(
            entry.position(),
            () ->
                storage
                    .submit(engine -> Optional.ofNullable(engine.rivalOf(entry)))
                    .thenCompose(held -> referee.merge(held.orElse(null), entry))
                    .thenCompose(merged -> replaceWith(writer, merged)))
        .whenComplete((answer, failure) -> waitingBytes -= size);
  }

  private CompletableFuture<Answer> replaceWith(@Nullable NodeId writer, Entry merged) {
    return storage
        .submit(
            engine -> {
              Entry held = engine.rivalOf(merged);
              return held != null && held.nonce() == merged.nonce()
                  ? Answer.of(Verdict.AGREED)
                  : put(engine, writer, merged, held);
            })
        .thenApply(
            answer -> {
              if (answer.verdict() == Verdict.AGREED) {
                subscribers.publish(merged);
              }
              return answer;
            });
  }

  /** Stores what another replica has sent of {@code span}, less any forgeries. */
  CompletableFuture<?> restock(Span span, List<Entry> entries) {
    janitor.onCopying(span);
    return rules
        .sift(entries)
        .thenCompose(
            genuine -> {
              List<CompletableFuture<?>> work = new ArrayList<>();
              List<Entry> ordered = new ArrayList<>();
              for (Entry entry : genuine) {
                if (entry.kind() == Key.Kind.RULED) {
                  work.add(Futures.recover(merge(null, entry), this::passOver));
                } else {
                  ordered.add(entry);
                }
              }
              work.add(offerAll(span, ordered));
              return Futures.allOf(work);
            });
  }

  /** Two values that their rule cannot merge must not hold up the rest of their range. */
  private CompletableFuture<Answer> passOver(RondoException failure) {
    if (!(failure instanceof InvalidRecordException)) {
      return failedFuture(failure);
    }
    rules.warn(String.valueOf(failure.getMessage()));
    return completedFuture(Answer.of(Verdict.ABSENT));
  }

  private CompletableFuture<?> offerAll(Span span, List<Entry> entries) {
    long horizon =
        holdings.pieces(span).stream()
            .mapToLong(piece -> piece.value().horizon())
            .min()
            .orElseThrow();
    entries.forEach(janitor::expect);
    return storage
        .submit(
            engine ->
                entries.stream()
                    .filter(
                        entry -> offer(engine, null, entry, horizon).verdict() == Verdict.AGREED)
                    .toList())
        .thenCompose(
            stored -> {
              stored.forEach(subscribers::publishCopy);
              return shards.onStored(stored);
            });
  }

  /** Stores {@code entry} unless a newer version is held. A repair has no {@code writer}. */
  private Answer offer(Engine engine, @Nullable NodeId writer, Entry entry, long horizon) {
    Entry held = engine.rivalOf(entry);
    if (held == null ? !entry.isForgottenAt(horizon) : entry.isNewerThan(held)) {
      return put(engine, writer, entry, held);
    }
    return held != null && held.isNewerThan(entry)
        ? Answer.outdated(held.stamp())
        : Answer.of(Verdict.AGREED);
  }

  private Answer put(Engine engine, @Nullable NodeId writer, Entry entry, @Nullable Entry held) {
    if (writer != null && !quotas.charge(writer, entry, held)) {
      return quotas.refusal();
    }
    engine.put(entry, held);
    return Answer.of(Verdict.AGREED);
  }
}
