package io.rondo.core.transport.admission;

import static io.rondo.fuzz.Inputs.check;
import static io.rondo.fuzz.Inputs.checkSame;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.primitives.Ints;
import io.netty.buffer.Unpooled;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Warden;
import io.rondo.core.transport.internal.Cbor;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Line;
import io.rondo.fuzz.Stubs;
import io.rondo.fuzz.Target;
import io.rondo.fuzz.Town;
import io.rondo.fuzz.Turns;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A parley ends in a routine failure, or lets in the very machine that the CA certified. */
@SuppressWarnings("FutureReturnValueIgnored") // A stub returns its future as an Object.
public final class AdmissionFuzz implements Target {
  private final Town town = new Town();
  private final Identity visitor = Inputs.identity(2);
  private final Turns loop = new Turns();
  private final Gate gate =
      new Gate(
          loop,
          town.wardenOf("host"),
          Inputs.identity(1),
          Stubs.of(
              Gate.Office.class,
              Map.of(
                  "offload", work -> attempt((Supplier<?>) work[0]),
                  "answer", petition -> completedFuture(new byte[1]))));

  private Error error;

  /** A future would pass an error off as the peer's fault. */
  private CompletableFuture<Object> attempt(Supplier<?> work) {
    try {
      return completedFuture(work.get());
    } catch (RuntimeException e) {
      return failedFuture(e);
    } catch (Error e) {
      error = e;
      throw e;
    }
  }

  @Override
  public List<byte[]> seeds() throws CertificateException {
    Warden warden = town.wardenOf("visitor");
    Presented chain = Presented.of(warden.examine(warden.certify(visitor)));
    byte[] opening =
        letter(Parley.Opening.class, new Parley.Opening(1, chain, warden.summary(), null));
    byte[] news = letter(Parley.News.class, new Parley.News(warden.newsFor(new byte[0])));
    return List.of(
        Inputs.of(
            255,
            opening,
            news,
            letter(Parley.Verdict.class, new Parley.Verdict(null, null)),
            "more"),
        Inputs.of(99, opening, news, letter(Parley.Verdict.class, new Parley.Verdict("no", null))),
        Inputs.of(
            255,
            letter(Parley.Opening.class, new Parley.Opening(1, chain, new byte[0], new byte[3]))));
  }

  private static <T> byte[] letter(Class<T> type, T letter) {
    byte[] bytes = new Cbor<>(type).toBytes(letter);
    return Inputs.of(Ints.toByteArray(bytes.length), bytes);
  }

  @Override
  public void accept(byte[] input) {
    Line line = new Line(visitor.id());
    CompletableFuture<Sockets.Socket> passed =
        gate.guard((Securer) (carrier, dialling) -> completedFuture(carrier)).secure(line, false);
    for (byte[] piece : Inputs.pieces(Inputs.rest(input), 1 + Inputs.choice(input, 256))) {
      line.deliver(Unpooled.wrappedBuffer(piece));
    }
    Optional<Credential> admitted = gate.admitted(visitor.id());
    line.hangUp();
    loop.run();
    if (error != null) {
      throw error;
    }
    check(passed.isDone(), "a parley ends with its connection");
    Throwable failure = passed.handle((socket, thrown) -> thrown).join();
    if (failure == null) {
      checkSame("visitor", admitted.orElseThrow().name());
      checkSame(Set.of("hub"), admitted.orElseThrow().grants());
    } else if (!(Futures.cause(failure) instanceof RondoException)) {
      throw new AssertionError("no routine failure", failure);
    }
  }
}
