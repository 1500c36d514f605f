package io.rondo.core.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.hash.Hashing;
import io.rondo.core.async.Futures;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.store.Access.Answer;
import io.rondo.core.store.Access.Verdict;
import io.rondo.core.transport.Peer;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Puts a question to a majority of a shard's replicas. The first sends its answer and the others a
 * summary of theirs. If those differ, the question is put again for every answer in full, and one
 * that fails the caller's check counts as none.
 */
final class Consultation extends Operation {
  private static final int HASH_BYTES = 32;

  private final Key shard;
  private final byte[] question;
  private final Function<byte[], CompletableFuture<?>> check;
  private final BiConsumer<List<byte[]>, Boolean> result;

  Consultation(
      Operations operations,
      Key shard,
      byte[] question,
      Function<byte[], CompletableFuture<?>> check,
      BiConsumer<List<byte[]>, Boolean> result,
      Outcome outcome) {
    super(operations, shard.position(), question.length + (16 << 10), outcome);
    this.shard = shard;
    this.question = question;
    this.check = check;
    this.result = result;
  }

  /** A short answer stands for itself, and its length tells it from a hash. */
  static byte[] summaryOf(byte[] answer) {
    return answer.length < HASH_BYTES ? answer : Hashing.sha256().hashBytes(answer).asBytes();
  }

  @Override
  void attempt(Route route) {
    if (route.bystanders.isEmpty()) {
      new Poll(route).ask(route.quorum);
      return;
    }
    Access.Ask ask = new Access.Ask(Access.NO_VIEW, true, shard, question);
    operations
        .transport
        .loop()
        .supervise(
            askBystanders(route, Access.ASK, ask, Inquiry.GRACE)
                .thenCompose(answers -> Attempts.gather(answers, this::checked))
                .thenAccept(elsewhere -> new Hearing(route, elsewhere).ask(route.quorum)));
  }

  private CompletableFuture<Answer> checked(Answer heard) {
    return heard.isRefusal()
        ? completedFuture(heard)
        : check.apply(heard.said()).thenApply(passed -> heard);
  }

  @Override
  boolean mayHaveTakenEffect() {
    return false;
  }

  private void conclude(Route route, List<byte[]> answers) {
    result.accept(answers, route.view.doubt() != null);
    finish(null, null);
  }

  private final class Poll extends Round {
    private final Set<ByteBuffer> summaries = new HashSet<>();
    private byte @Nullable [] answer;

    Poll(Route route) {
      super(route);
    }

    /** A replica that is asked because another was slow or refused may be the only one left. */
    @Override
    void send(Peer replica) {
      int place = replicas.indexOf(replica);
      boolean inFull = place == 0 || place >= route.quorum;
      operations.transport.call(
          replica, Access.ASK, new Access.Ask(route.view.id(), inFull, shard, question), this);
    }

    @Override
    void count(Answer heard) {
      if (heard.verdict() == Verdict.ANSWERED) {
        answer = heard.said();
        summaries.add(ByteBuffer.wrap(summaryOf(heard.said())));
      } else {
        summaries.add(ByteBuffer.wrap(heard.said()));
      }
    }

    @Override
    void onQuorum() {
      if (answer != null && summaries.size() == 1) {
        conclude(route, List.of(answer));
      } else {
        new Hearing(route, List.of()).ask(route.quorum);
      }
    }
  }

  private final class Hearing extends Round {
    private final Set<ByteBuffer> answers = new LinkedHashSet<>();

    Hearing(Route route, List<Answer> ofBystanders) {
      super(route);
      ofBystanders.stream()
          .filter(heard -> !heard.isRefusal())
          .forEach(heard -> answers.add(ByteBuffer.wrap(heard.said())));
    }

    @Override
    void send(Peer replica) {
      var unused =
          operations
              .transport
              .request(replica, Access.ASK, new Access.Ask(route.view.id(), true, shard, question))
              .thenCompose(Consultation.this::checked)
              .whenComplete(this::onChecked);
    }

    private void onChecked(Answer heard, @Nullable Throwable failure) {
      if (failure == null) {
        succeed(heard);
      } else if (Futures.cause(failure) instanceof InvalidRecordException invalid) {
        succeed(Answer.rejected(Verdict.INVALID, String.valueOf(invalid.getMessage())));
      } else {
        fail(operations.transport.asRoutine(failure));
      }
    }

    @Override
    void count(Answer heard) {
      answers.add(ByteBuffer.wrap(heard.said()));
    }

    @Override
    void onQuorum() {
      conclude(route, answers.stream().map(ByteBuffer::array).toList());
    }
  }
}
