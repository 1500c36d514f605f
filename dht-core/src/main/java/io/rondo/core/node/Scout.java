package io.rondo.core.node;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.core.ring.Seeds;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Chooses the key of a member that has none yet, so that its id falls where the ring needs one.
 *
 * <p>A key is needed to connect at all, so the scout is a short-lived client. It draws several
 * keys, and has the {@link Usher} of the eldest seed pick one. Whatever goes wrong, the member
 * starts with a key as good as any other.
 */
public final class Scout {
  private static final Duration LIMIT = Duration.ofSeconds(5);
  private static final Duration RETRY = Duration.ofMillis(100);

  /** How long silent seeds are waited for once one has answered. */
  private static final Duration STRAGGLERS = Duration.ofSeconds(1);

  // Where all the seeds are scouting too, the first to lose patience is usher to the others.
  private static final long MIN_PATIENCE_MILLIS = 1000;
  private static final long MAX_PATIENCE_MILLIS = 3000;

  private record Answer(Peer seed, long since) {}

  private final Settings member;
  private final Transport transport;
  private final Loop loop;
  private final Seeds seeds;
  private final NavigableSet<Answer> answers =
      new TreeSet<>(Comparator.comparingLong(Answer::since).thenComparing(it -> it.seed().id()));
  private final CompletableFuture<Optional<Peer>> usher = new CompletableFuture<>();
  private final CompletableFuture<Optional<Long>> advice = new CompletableFuture<>();
  private boolean patient;

  private Scout(Settings member, Transport transport) {
    this.member = member;
    this.transport = transport;
    loop = transport.loop();
    seeds = new Seeds(transport, member.seeds());
    // Somebody has to start, and the first of a shared list of seeds knows that it is the one.
    Address first = member.seeds().get(0);
    patient = !first.equals(member.listen()) && !first.equals(member.advertise());
  }

  /**
   * Returns the secret of a new key for a node with these settings, out of those that {@code
   * secrets} draws. It blocks, for 5 seconds or the node's timeout at most.
   */
  public static Secret chooseKey(
      Settings node, Function<Settings, Host> hosts, Supplier<Secret> secrets) {
    if (node.listen() == null || node.seeds().isEmpty()) {
      return secrets.get();
    }
    Settings settings = asClient(node);
    Host host = hosts.apply(settings);
    RunningNode client = RunningNode.on(host, settings);
    try {
      client.start();
      Scout scout = new Scout(node, client.transport);
      host.loop().execute(scout::start);
      Map<Long, Secret> drawn = new LinkedHashMap<>();
      for (int i = 0; i < Usher.MAX_OFFERED; i++) {
        Secret secret = secrets.get();
        drawn.put(Identity.of(secret).id().position(), secret);
      }
      host.loop().execute(() -> scout.offer(Longs.toArray(drawn.keySet())));
      host.await(scout.advice);
      return scout.advice.join().map(drawn::get).orElseGet(secrets);
    } finally {
      client.halt();
    }
  }

  private static Settings asClient(Settings member) {
    return new Settings(
        member.authority(),
        member.open(),
        member.routing(),
        null,
        null,
        null,
        member.seeds(),
        null,
        member.store(),
        List.of(),
        member.timeout());
  }

  private void start() {
    loop.schedule(
        Comparators.min(LIMIT, member.timeout()), () -> advice.complete(Optional.empty()));
    loop.schedule(
        Duration.ofMillis(loop.random().nextLong(MIN_PATIENCE_MILLIS, MAX_PATIENCE_MILLIS)),
        () -> patient = false);
    askSeeds();
  }

  private void askSeeds() {
    loop.supervise(
        Attempts.gather(
                member.seeds(),
                name -> seeds.resolve(name).thenCompose(all -> Attempts.gather(all, this::ask)))
            .thenRun(
                () -> {
                  if (answers.isEmpty() && patient) {
                    loop.schedule(RETRY, this::askSeeds);
                  } else {
                    settleOnEldest();
                  }
                }));
  }

  private CompletableFuture<Boolean> ask(Address address) {
    return Futures.recover(
        transport.identify(address).thenCompose(this::askAge),
        failure -> {
          patient &= !Seeds.isFinal(failure);
          return failedFuture(failure);
        });
  }

  private CompletableFuture<Boolean> askAge(Peer seed) {
    return transport
        .request(seed, Usher.SINCE, true)
        .thenApply(
            since -> {
              loop.schedule(STRAGGLERS, this::settleOnEldest);
              return answers.add(new Answer(seed, since));
            });
  }

  private void settleOnEldest() {
    usher.complete(answers.stream().findFirst().map(Answer::seed));
  }

  private void offer(long[] positions) {
    loop.supervise(
        usher
            .thenCompose(
                found ->
                    found
                        .map(it -> Attempts.attempt(transport.request(it, Usher.PLACE, positions)))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())))
            .thenAccept(advice::complete));
  }
}
