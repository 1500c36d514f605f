package io.rondo.proxy.circuit;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Stopwatch;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import io.rondo.core.Node;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Recent;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.record.Claim;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.walk.Walk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds circuits, a hop at a time.
 *
 * <p>A hop that is slow may be far away or dead. The ring knows which, so a step that drags is
 * given up as soon as its hop has left the lists.
 */
public final class Pioneer {
  private static final Duration GLANCE = Duration.ofMillis(150);
  private static final Duration STEP_TIMEOUT = Duration.ofSeconds(8);
  private static final Duration SUSPICION = Duration.ofSeconds(30);

  private final Node node;
  private final Reactor reactor;
  private final Directory directory;

  private final int relays;
  private final List<Charter> charter;
  private final Layers layers = Layers.ofRequester();

  private final Set<NodeId> suspects;

  /** A circuit's relays, before it is known where it will end. */
  static final class Stem {
    final Channel channel;
    final List<NodeId> path = new ArrayList<>();
    final Stopwatch age;
    private final String secret;
    private List<NodeId> links = List.of();

    private Stem(Channel channel, Reactor reactor) {
      this.channel = channel;
      age = reactor.stopwatch();
      secret = Secret.generate(reactor.random()).reveal();
    }

    private NodeId last() {
      return path.get(path.size() - 1);
    }
  }

  /** Creates a builder of circuits with so many relays, which record for {@code charter} if any. */
  public Pioneer(
      Node node, Reactor reactor, Directory directory, int relays, List<Charter> charter) {

    this.node = node;
    this.reactor = reactor;
    this.directory = directory;

    this.relays = relays;
    this.charter = charter;
    suspects = Recent.members(SUSPICION, reactor.ticker());
  }

  /** Says whether a hop has failed lately, and is to be passed over if there is a choice. */
  public boolean suspects(NodeId hop) {
    return suspects.contains(hop);
  }

  void suspect(NodeId hop) {
    suspects.add(hop);
  }

  /** Returns why there can be no circuit to {@code end}, or null if there can. */
  public @Nullable Refusal shortageFor(NodeId end) {
    int found = directory.relays().size() - (directory.lists(end, Role.MIDDLE) ? 1 : 0);
    return found >= relays
        ? null
        : new Refusal(
            503,
            "too few relays: a circuit needs %d besides its gateway, and the network has %d; every `rondo node` is one"
                .formatted(relays, found));
  }

  /** Walks through the relays, leaving out {@code end}. */
  CompletableFuture<Stem> stem(NodeId end) {
    long aim = reactor.random().nextLong();
    return stem(
        end,
        (stem, usable) -> Walk.next(stem.last(), linksOf(stem, usable), aim, reactor.random()));
  }

  /** Draws the later relays from all, so that the last says nothing of the first. */
  CompletableFuture<Stem> scatteredStem(NodeId end) {
    return stem(end, (stem, usable) -> Walk.first(usable, reactor.random()));
  }

  private CompletableFuture<Stem> stem(NodeId end, BiFunction<Stem, List<NodeId>, NodeId> choice) {
    Refusal shortage = shortageFor(end);
    if (shortage != null) {
      return failedFuture(shortage);
    }
    NodeId guard =
        directory.entries().stream().filter(id -> !id.equals(end)).findFirst().orElse(null);
    if (guard == null) {
      return failedFuture(Refusal.lost());
    }
    CompletableFuture<Stem> opened =
        Door.open(node, reactor, guard, Role.ENTRY)
            .thenApply(stream -> new Stem(StreamChannel.on(reactor, stream), reactor));
    CompletableFuture<Stem> stem =
        watch(
            guard,
            Role.ENTRY,
            opened.thenCompose(it -> Door.pass(it.channel).thenCompose(passed -> meet(it, guard))));
    reactor.when(
        stem,
        it -> {},
        failure -> {
          closeOnceOpen(opened);
          directory.passOver(guard);
        });
    for (int i = 1; i < relays; i++) {
      stem = stem.thenCompose(it -> step(it, end, choice));
    }
    return stem;
  }

  private void closeOnceOpen(CompletableFuture<Stem> opened) {
    reactor.when(opened, this::close, failure -> {});
  }

  void close(Stem stem) {
    var unused = stem.channel.close();
  }

  private List<NodeId> usable(List<NodeId> taken) {
    List<NodeId> free = directory.relays().stream().filter(id -> !taken.contains(id)).toList();
    List<NodeId> trusted = free.stream().filter(id -> !suspects(id)).toList();
    return trusted.isEmpty() ? free : trusted;
  }

  private static CompletableFuture<Stem> meet(Stem stem, NodeId relay) {
    return Letters.expect(stem.channel, Letters.Links.class)
        .thenApply(
            offered -> {
              stem.path.add(relay);
              stem.links = offered.links();
              return stem;
            });
  }

  private CompletableFuture<Stem> step(
      Stem stem, NodeId end, BiFunction<Stem, List<NodeId>, NodeId> choice) {
    List<NodeId> usable = usable(Stream.concat(stem.path.stream(), Stream.of(end)).toList());
    if (usable.isEmpty()) {
      close(stem);
      return failedFuture(Refusal.lost());
    }
    NodeId next = choice.apply(stem, usable);
    return extend(stem, next, Role.MIDDLE, () -> meet(stem, next));
  }

  /** A relay's links are the long ones that it offers, if they are listed, and its neighbours. */
  private static List<NodeId> linksOf(Stem stem, List<NodeId> usable) {
    int place = -Collections.binarySearch(usable, stem.last()) - 1;
    Set<NodeId> links = new LinkedHashSet<>(stem.links);
    links.removeIf(link -> Collections.binarySearch(usable, link) < 0);
    links.add(usable.get(place % usable.size()));
    links.add(usable.get(Math.floorMod(place - 1, usable.size())));
    return List.copyOf(links);
  }

  /** Takes a stem to its last hop. */
  CompletableFuture<Circuit> finish(Stem stem, NodeId end, Role role) {
    return extend(stem, end, role, () -> Letters.expect(stem.channel, Letters.Greeting.class))
        .thenApply(
            greeting -> {
              stem.path.add(end);
              Letters.send(stem.channel, new Letters.Opening(stem.secret));
              return new Circuit(stem.channel, stem.path, greeting.nonce(), reactor.stopwatch());
            });
  }

  private <T> CompletableFuture<T> extend(
      Stem stem, NodeId next, Role role, Supplier<CompletableFuture<T>> firstLetter) {
    String seal = charter.isEmpty() ? "" : Claim.sealOf(stem.secret);
    List<Claim> claim =
        charter.isEmpty() || stem.path.size() > 1
            ? List.of()
            : List.of(Claim.of(node.identity(), seal));
    Letters.send(stem.channel, new Letters.Extend(next, role, charter, seal, claim));
    CompletableFuture<T> met =
        watch(
            next,
            role,
            Door.pass(stem.channel)
                .thenCompose(
                    passed -> {
                      SslHandler layer = layers.addTo(stem.channel);
                      return firstLetter
                          .get()
                          .thenApply(
                              letter -> {
                                Layers.check(layer, next);
                                return letter;
                              });
                    }));
    reactor.when(met, letter -> {}, failure -> close(stem));
    return met;
  }

  private <T> CompletableFuture<T> watch(NodeId hop, Role role, CompletableFuture<T> step) {
    Stopwatch waited = reactor.stopwatch();
    Runnable glance =
        () -> {
          if (!directory.lists(hop, role)) {
            step.completeExceptionally(Refusal.lost());
          } else if (waited.elapsed().compareTo(STEP_TIMEOUT) > 0) {
            step.completeExceptionally(new Refusal(504, hop.abbreviated() + " does not answer"));
          }
        };
    Future<?> timer =
        reactor
            .loop()
            .scheduleWithFixedDelay(glance, GLANCE.toNanos(), GLANCE.toNanos(), NANOSECONDS);
    return step.whenComplete(
        (value, failure) -> {
          timer.cancel(false);
          if (failure != null && !Refusal.of(failure, 502).isLoss()) {
            suspects.add(hop);
          }
        });
  }
}
