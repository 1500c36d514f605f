package io.rondo.core.node;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Admissions;
import io.rondo.core.Registrar;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.store.Offload;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.admission.Gate;
import io.rondo.core.transport.internal.ScopedTransport;
import io.rondo.core.transport.internal.Securer;
import io.rondo.core.transport.internal.Sockets;
import io.rondo.core.transport.internal.Transport;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's gate, if a CA runs its network, and the user's way to it. */
final class Reception implements Admissions, Gate.Office {
  private static final Logger log = LoggerFactory.getLogger(Reception.class);
  private static final Duration AFTER_FAILURE = Duration.ofMinutes(1);

  private final Settings settings;
  private final Host host;
  private final Offload offload;
  private final Alarm attendant;
  private final @Nullable Registrar registrar;
  private final @Nullable Gate gate;
  private final List<Audience<Credential>> audiences = new ArrayList<>();
  private CompletableFuture<?> lastTold = completedFuture(true);
  private @Nullable RunningNode node;

  Reception(Settings settings, Host host) {
    this.settings = settings;
    this.host = host;
    offload = host.offload();
    attendant = new Alarm(host.loop(), this::attend);
    registrar = settings.authority() instanceof Registrar ofCa ? ofCa : null;
    gate = registrar == null ? null : new Gate(host.loop(), registrar, host.identity(), this);
  }

  Sockets sockets() {
    return gate == null ? host.sockets() : gate.guard(host.sockets());
  }

  Securer securer() {
    return gate == null ? host.securer() : gate.guard(host.securer());
  }

  void serve(Transport transport) {
    if (gate != null) {
      gate.serve(transport);
    }
  }

  /** Returns who holds {@code grant}. Where nodes certify themselves, all could claim it. */
  ScopedTransport.Holders holdersOf(Optional<String> grant) {
    Gate guarding = gate;
    return guarding == null || grant.isEmpty()
        ? ScopedTransport.Holders.EVERYONE
        : id -> guarding.admitted(id).map(credential -> credential.isGranted(grant.get()));
  }

  /** Learns of the node once it is assembled, before anyone else can use either. */
  void adopt(RunningNode assembled) {
    node = assembled;
  }

  void start() {
    if (gate != null) {
      gate.start();
      attend();
    }
  }

  private void attend() {
    var unused =
        consult(ca -> ca.attend(requireNonNull(node), now()))
            .whenComplete(
                (pause, failure) -> {
                  if (failure != null) {
                    log.warn(
                        "Cannot look after the certificate: {}", Futures.cause(failure).toString());
                  }
                  attendant.within(failure == null ? pause : AFTER_FAILURE);
                });
  }

  @Override
  public CompletableFuture<byte[]> answer(Credential guest, byte[] petition) {
    return consult(ca -> ca.answer(requireNonNull(node), guest, petition, now()));
  }

  /** Calls the registrar off the loop, and comes back onto it with the outcome. */
  private <T> CompletableFuture<T> consult(Function<Registrar, CompletableFuture<T>> call) {
    return completedFuture(requireNonNull(registrar))
        .thenComposeAsync(call, host::spawn)
        .whenCompleteAsync((value, failure) -> {}, requireNonNull(node).calls::post);
  }

  private Instant now() {
    return Instant.ofEpochMilli(host.loop().wallMillis());
  }

  @Override
  public <T> CompletableFuture<T> offload(Supplier<T> work) {
    return offload.run(work);
  }

  @Override
  public void onRevoked(Credential credential) {
    List<Audience<Credential>> listening = List.copyOf(audiences);
    Supplier<Boolean> tell =
        () -> {
          listening.forEach(audience -> audience.tell(credential));
          return true;
        };
    lastTold = lastTold.thenCompose(told -> offload(tell));
  }

  @Override
  public boolean isOpen() {
    return settings.open();
  }

  @Override
  public Optional<GroupRule> ruleFor(String group) {
    for (GroupRule rule : settings.groupRules()) {
      if (group.startsWith(rule.prefix())) {
        return Optional.of(rule);
      }
    }
    return Optional.empty();
  }

  @Override
  public Optional<Credential> credentialOf(NodeId id) {
    return gate == null ? Optional.empty() : gate.credentialOf(id);
  }

  @Override
  public Optional<Credential> credentialIn(List<X509Certificate> chain) {
    return gate == null || chain.isEmpty() ? Optional.empty() : gate.credentialIn(chain);
  }

  @Override
  public boolean hasCa() {
    return gate != null;
  }

  @Override
  public CompletableFuture<Registration> watchRevocations(Consumer<Credential> listener) {
    Calls calls = requireNonNull(node).calls;
    Audience<Credential> audience = new Audience<>(calls, listener);
    return calls.run(
        () -> {
          audiences.add(audience);
          return completedFuture(audience.until(() -> audiences.remove(audience)));
        });
  }

  @Override
  public CompletableFuture<byte[]> petition(String address, byte[] petition) {
    checkState(gate != null, "no CA runs this network");
    Gate guarding = requireNonNull(gate);
    Address member = Address.parse(address);
    byte[] copy = petition.clone();
    return requireNonNull(node).calls.run(() -> guarding.petition(host.sockets(), member, copy));
  }

  void stop() {
    attendant.stop();
    if (gate != null) {
      gate.stop();
    }
  }
}
