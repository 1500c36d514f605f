package io.rondo.core.transport.admission;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.netty.buffer.ByteBufAllocator;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Objection;
import io.rondo.core.identity.Warden;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import io.rondo.core.transport.internal.Sockets.Socket;
import io.rondo.core.transport.internal.Transport;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Stands between the sockets and the transport in a network that a CA runs. The transport is handed
 * a socket only after a {@link Parley}, and loses it as soon as there is an objection to either
 * end. So no protocol needs a check of its own, and none can forget one.
 */
public final class Gate {
  /** Certificates and CRLs run out by the wall clock, which may step, so it is polled. */
  private static final Duration REVIEW = Duration.ofMillis(500);

  /** Long enough for a petition's way to the CA and back. */
  private static final Duration PARLEY_TIMEOUT = Duration.ofSeconds(15);

  /** Those who connect and then stall displace each other, the oldest first. */
  private static final int MAX_PARLEYS = 512;

  /** What the gate has others do. Each future completes on the loop. */
  public interface Office {
    /** Runs {@code work} off the loop. */
    <T> CompletableFuture<T> offload(Supplier<T> work);

    /** Answers a guest. */
    CompletableFuture<byte[]> answer(Credential guest, byte[] petition);

    /** Learns that a node has been revoked. */
    void onRevoked(Credential credential);
  }

  final Loop loop;
  final Warden warden;
  final Office office;
  final Roll roll = new Roll();
  private final Identity identity;
  private final Gossip gossip;
  private final Alarm reviewer;
  private final Set<Wicket> parleying = new LinkedHashSet<>();
  private volatile Credential own;
  private Runnable stopListening = () -> {};
  private boolean ownRevocationTold;

  /**
   * Creates the gate of the node that has {@code identity}.
   *
   * @throws IllegalStateException if the warden does not accept its own certificate
   */
  public Gate(Loop loop, Warden warden, Identity identity, Office office) {
    this.loop = loop;
    this.warden = warden;
    this.identity = identity;
    this.office = office;
    own = certify();
    gossip = new Gossip(this);
    reviewer = new Alarm(loop, this::review);
  }

  private Credential certify() {
    try {
      return warden.examine(warden.certify(identity));
    } catch (CertificateException e) {
      throw new IllegalStateException("this node's own certificate is bad: " + e.getMessage(), e);
    }
  }

  /** Starts following the warden. */
  public void start() {
    stopListening =
        warden.onChange(
            () -> {
              try {
                loop.execute(this::onChange);
              } catch (RejectedExecutionException expected) {
                // The node has stopped.
              }
            });
    onChange();
  }

  private void onChange() {
    review();
    loop.supervise(
        office
            .offload(this::certify)
            .thenAccept(
                renewed -> {
                  own = renewed;
                  gossip.spread();
                }));
  }

  private void review() {
    reviewer.within(REVIEW);
    Optional<Objection> toSelf = objectionTo(own);
    roll.cutOff(credential -> toSelf.or(() -> objectionTo(credential)));
    roll.takeDeparted(this::isRevoked).forEach(office::onRevoked);
    if (!ownRevocationTold && isRevoked(own)) {
      ownRevocationTold = true;
      office.onRevoked(own);
    }
  }

  private boolean isRevoked(Credential credential) {
    return objectionTo(credential).filter(it -> it.kind() == Objection.Kind.REVOKED).isPresent();
  }

  Optional<Objection> objectionTo(Credential credential) {
    return warden.objectionTo(credential, Instant.ofEpochMilli(loop.wallMillis()));
  }

  Credential own() {
    return own;
  }

  /** Returns the credential of this node or a connected one, if it is good. Any thread may ask. */
  public Optional<Credential> credentialOf(NodeId id) {
    return admitted(id).filter(credential -> objectionTo(credential).isEmpty());
  }

  /** Returns the credential in anyone's chain, if it is good. Any thread may ask. */
  public Optional<Credential> credentialIn(List<X509Certificate> chain) {
    try {
      return Optional.of(warden.examine(chain)).filter(it -> objectionTo(it).isEmpty());
    } catch (CertificateException e) {
      return Optional.empty();
    }
  }

  /** As {@link #credentialOf}, by the last review, which is quick enough for every message. */
  public Optional<Credential> admitted(NodeId id) {
    return id.equals(own.id()) ? Optional.of(own) : roll.credentialOf(id);
  }

  /** Has news pass over the connections of {@code transport}. */
  public void serve(Transport transport) {
    gossip.serve(transport);
  }

  /** Works off the loop on what a peer sent, where any failure is that peer's fault. */
  <T> CompletableFuture<T> digest(Supplier<T> work) {
    return office
        .offload(work)
        .exceptionallyCompose(
            thrown ->
                failedFuture(
                    Futures.cause(thrown) instanceof RondoException routine
                        ? routine
                        : new UnreachableException(
                            "its credentials cannot be read: " + Futures.cause(thrown))));
  }

  private Wicket receive(Socket socket) {
    Wicket wicket = new Wicket(socket, loop);
    if (parleying.size() >= MAX_PARLEYS) {
      parleying.iterator().next().cut("too many are waiting to be let in");
    }
    parleying.add(wicket);
    loop.supervise(wicket.ended.thenRun(() -> parleying.remove(wicket)));
    loop.schedule(
        PARLEY_TIMEOUT,
        () -> {
          if (parleying.contains(wicket)) {
            wicket.cut("no answer");
          }
        });
    return wicket;
  }

  private CompletableFuture<Socket> pass(Socket socket, Object whom) {
    Wicket wicket = receive(socket);
    long edition = gossip.edition();
    CompletableFuture<Socket> passed =
        new Parley(this, wicket)
            .hold()
            .thenApply(
                credential -> {
                  // News may have come while the verdicts were under way.
                  objectionTo(credential)
                      .ifPresent(
                          objection -> {
                            throw new UnreachableException(objection.reason());
                          });
                  parleying.remove(wicket);
                  roll.enter(credential, wicket, edition);
                  gossip.onEntered(edition);
                  return wicket;
                });
    return naming(whom, passed.whenComplete((in, failure) -> closeIf(failure != null, wicket)));
  }

  private static void closeIf(boolean failed, Wicket wicket) {
    if (failed) {
      wicket.close();
    }
  }

  private static <T> CompletableFuture<T> naming(Object whom, CompletableFuture<T> parley) {
    return Futures.recover(
        parley,
        failure ->
            failedFuture(
                failure instanceof UnreachableException
                    ? new UnreachableException("cannot reach " + whom + ": " + failure.getMessage())
                    : failure));
  }

  /** Dials {@code address} with {@code sockets}, which are not guarded, to ask as a guest. */
  public CompletableFuture<byte[]> petition(Sockets sockets, Address address, byte[] petition) {
    return sockets
        .connect(address)
        .thenApply(this::receive)
        .thenCompose(
            wicket ->
                naming(address, new Parley(this, wicket).petition(petition))
                    .whenComplete((answer, failure) -> wicket.close()));
  }

  /** Returns {@code securer} behind this gate. */
  public Securer guard(Securer securer) {
    return (carrier, dialling) ->
        securer
            .secure(carrier, dialling)
            .thenCompose(socket -> pass(socket, socket.remoteId().abbreviated()));
  }

  /** Returns {@code sockets} behind this gate. */
  public Sockets guard(Sockets sockets) {
    return new Sockets() {
      @Override
      public CompletableFuture<Socket> connect(Address address) {
        return sockets.connect(address).thenCompose(socket -> pass(socket, address));
      }

      @Override
      public void accept(Consumer<Socket> acceptor) {
        sockets.accept(socket -> loop.supervise(pass(socket, "a caller").thenAccept(acceptor)));
      }

      @Override
      public CompletableFuture<List<Address>> resolve(Address name) {
        return sockets.resolve(name);
      }

      @Override
      public ByteBufAllocator allocator() {
        return sockets.allocator();
      }
    };
  }

  /** Stops following the warden, and sends away those who are waiting. */
  public void stop() {
    stopListening.run();
    reviewer.stop();
    gossip.stop();
    List.copyOf(parleying).forEach(wicket -> wicket.cut("the node is closed"));
  }
}
