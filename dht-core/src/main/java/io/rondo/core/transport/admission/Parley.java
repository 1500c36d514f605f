package io.rondo.core.transport.admission;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.Objection;
import io.rondo.core.identity.Warden;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.internal.Cbor;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that two nodes may say before they are let in. Both ends do the same, without taking turns:
 *
 * <pre>
 * Opening   my chain, and a summary of my CRLs
 * News      the CRLs that you lack
 * Verdict   my objection to you or to myself, if I have one
 * </pre>
 *
 * An opening with a petition gets just the other's opening, and a verdict that holds the answer.
 */
@SuppressWarnings("ArrayRecordComponent") // Letters are never compared.
final class Parley {
  private static final int VERSION = 1;
  private static final int MAX_REASON_CHARS = 500;
  private static final Cbor<Opening> OPENING = new Cbor<>(Opening.class);
  private static final Cbor<News> NEWS = new Cbor<>(News.class);
  private static final Cbor<Verdict> VERDICT = new Cbor<>(Verdict.class);

  record Opening(int version, Presented presented, byte[] summary, byte @Nullable [] petition) {}

  record News(byte[] news) {}

  record Verdict(@Nullable String objection, byte @Nullable [] answer) {}

  private record Met(Credential credential, byte[] news, byte @Nullable [] petition) {}

  private final Gate gate;
  private final Warden warden;
  private final Wicket wicket;

  Parley(Gate gate, Wicket wicket) {
    this.gate = gate;
    this.warden = gate.warden;
    this.wicket = wicket;
  }

  /** Gives the other end's credential if each lets the other in. */
  CompletableFuture<Credential> hold() {
    return open(null)
        .thenCompose(
            met ->
                met.petition() == null
                    ? catchUp(met)
                    : hear(met.credential(), requireNonNull(met.petition())));
  }

  /** Gives the answer to {@code petition}. */
  CompletableFuture<byte[]> petition(byte[] petition) {
    return open(petition)
        .thenCompose(met -> read(VERDICT, verdict -> verdict))
        .thenApply(
            verdict -> {
              if (verdict.answer() == null) {
                throw new RefusedException(
                    RefusedException.Reason.NOT_SERVED, printable(verdict.objection()));
              }
              return verdict.answer();
            });
  }

  private CompletableFuture<Met> open(byte @Nullable [] petition) {
    wicket.send(
        OPENING, new Opening(VERSION, Presented.of(gate.own()), warden.summary(), petition));
    return read(
        OPENING,
        theirs -> {
          if (theirs.version() != VERSION) {
            throw new RefusedException(
                RefusedException.Reason.WRONG_VERSION,
                "the other node admits by version %d; this node by %d"
                    .formatted(theirs.version(), VERSION));
          }
          return new Met(
              theirs.presented().examine(warden, wicket.remoteId()),
              warden.newsFor(theirs.summary()),
              theirs.petition());
        });
  }

  private CompletableFuture<Credential> catchUp(Met met) {
    wicket.send(NEWS, new News(met.news()));
    return read(
            NEWS,
            theirs -> {
              warden.learn(theirs.news());
              return met.credential();
            })
        .thenCompose(this::exchangeVerdicts);
  }

  private CompletableFuture<Credential> exchangeVerdicts(Credential other) {
    Optional<Objection> toSelf = gate.objectionTo(gate.own());
    Optional<String> reason = toSelf.or(() -> gate.objectionTo(other)).map(Objection::reason);
    wicket.send(VERDICT, new Verdict(reason.orElse(null), null));
    if (reason.isPresent()) {
      // Only what is against this node for good is a refusal; all else is worth another try.
      RondoException failure =
          toSelf.filter(objection -> objection.kind() != Objection.Kind.UNKNOWN).isPresent()
              ? new RefusedException(RefusedException.Reason.NOT_ADMITTED, reason.get())
              : new UnreachableException(reason.get());
      // Closing with the other's verdict unread would reset the connection, and lose our news.
      return Attempts.attempt(wicket.next()).thenCompose(theirs -> failedFuture(failure));
    }
    return read(
        VERDICT,
        theirs -> {
          if (theirs.objection() != null) {
            throw new UnreachableException("it holds that " + printable(theirs.objection()));
          }
          return other;
        });
  }

  private CompletableFuture<Credential> hear(Credential guest, byte[] petition) {
    return gate.office
        .answer(guest, petition)
        .handle(
            (answer, failure) -> {
              String objection = failure == null ? null : Futures.cause(failure).getMessage();
              wicket.send(VERDICT, new Verdict(objection, answer));
              return true;
            })
        .thenCompose(sent -> wicket.next()) // The guest hangs up once it has read the answer.
        .thenCompose(more -> failedFuture(new UnreachableException("it is only a guest")));
  }

  /** Decodes and uses the next letter off the loop, since that takes signatures and the disk. */
  private <L, T> CompletableFuture<T> read(Cbor<L> form, Function<L, T> use) {
    return wicket.next().thenCompose(bytes -> gate.digest(() -> use.apply(form.fromBytes(bytes))));
  }

  private static String printable(@Nullable String words) {
    String line = String.valueOf(words).replaceAll("\\p{Cc}", " ");
    return line.substring(0, Math.min(line.length(), MAX_REASON_CHARS));
  }
}
