package io.rondo.sns.member;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Protocol;
import io.rondo.sns.Invitation;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.account.Certificate;
import io.rondo.sns.account.Household;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Tasks;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Adds a device by way of one that is running. The code names the old device's node, which TLS then
 * proves, and carries a secret by which that knows the new one. Only a public key is sent.
 */
final class Links implements Registration {
  private static final Duration LIFETIME = Duration.ofMinutes(15);

  private final Foundation parts;
  private final Map<NodeId, Registration> waiting = new ConcurrentHashMap<>();

  record Plea(String ticket, Certificate device) {}

  Links(Foundation parts) {
    this.parts = parts;
  }

  private static Protocol<byte[], Boolean> protocolOf(NodeId ticket) {
    return new Protocol<>("sns/link/1/" + ticket, byte[].class, Boolean.class);
  }

  Invitation offer(String wayIn) {
    Invitation code =
        new Invitation(
            Invitation.Kind.DEVICE,
            parts.admission().charter().name(),
            parts.founder(),
            parts.me(),
            parts.node().id(),
            Secret.generate(),
            parts.clock().instant().plus(LIFETIME),
            wayIn);
    NodeId ticket = Identity.of(code.ticket()).id();
    waiting.put(
        ticket, parts.node().handle(protocolOf(ticket), (from, plea) -> grant(code, ticket, plea)));
    return code;
  }

  private boolean grant(Invitation code, NodeId ticket, byte[] bytes) {
    byte[] secret = code.ticket().reveal().getBytes(UTF_8);
    Optional<Plea> plea =
        Format.decode(bytes, Plea.class)
            .filter(it -> MessageDigest.isEqual(it.ticket.getBytes(UTF_8), secret));
    if (plea.isEmpty() || !spend(ticket) || parts.clock().instant().isAfter(code.expires())) {
      return false;
    }
    Tasks.on(parts.node(), add(plea.get().device)).join();
    return true;
  }

  private CompletableFuture<Void> add(Certificate device) {
    return parts
        .self()
        .household()
        .thenCompose(
            household -> {
              if (household.seats().size() >= Household.MAX_DEVICES) {
                throw new LimitExceededException(
                    "an account has up to " + Household.MAX_DEVICES + " devices");
              }
              return parts.self().relink(linked -> linked.add(device));
            });
  }

  @CanIgnoreReturnValue
  private boolean spend(NodeId ticket) {
    Registration handler = waiting.remove(ticket);
    if (handler != null) {
      handler.close();
    }
    return handler != null;
  }

  static CompletableFuture<Void> ask(Node node, Invitation code, Certificate device) {
    byte[] plea = Format.encode(new Plea(code.ticket().reveal(), device));
    return node.request(code.through(), protocolOf(Identity.of(code.ticket()).id()), plea)
        .exceptionallyCompose(
            failure -> {
              Throwable cause = Futures.cause(failure);
              return cause instanceof RefusedException || cause instanceof UnreachableException
                  ? completedFuture(false)
                  : failedFuture(failure);
            })
        .thenAccept(
            granted -> {
              if (!granted) {
                throw new SnsException(
                    Reason.SPENT_CODE,
                    "the code has been used or is out of date, or the device that made it is off");
              }
            });
  }

  @Override
  public void close() {
    waiting.keySet().forEach(this::spend);
  }
}
