package io.rondo.core.transport.internal;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rondo.bloom.Document;
import io.rondo.bloom.Query;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.Bucket;
import io.rondo.core.ByteStream;
import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.coordination.DeadlockPolicy;
import io.rondo.core.coordination.Lock;
import io.rondo.core.datagram.Mesh;
import io.rondo.core.sim.Simulation;
import io.rondo.core.transport.Protocol;
import io.rondo.fuzz.Stubs;
import io.rondo.symphony.Symphony;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Runs every protocol on a simulated ring, and keeps the codecs and some of the messages. */
final class Tap {
  private static final int SAMPLES_EACH = 16;
  private static final int MAX_SAMPLE_BYTES = 4000;

  final Map<String, Codec<?>> codecs = new TreeMap<>();
  final ListMultimap<String, byte[]> samples = ArrayListMultimap.create();

  private final Simulation sim = Simulation.of(1, Symphony.routing(), 0);
  private final Set<Transport.Service<?, ?>> tapped = new HashSet<>();

  static Tap ofBusyRing() {
    Tap tap = new Tap();
    for (int i = 0; i < 4; i++) {
      tap.add();
    }
    tap.store();
    tap.talk();
    tap.agree();
    tap.churn();
    return tap;
  }

  private void add() {
    Node.Builder builder = sim.builder().rule(SearchIndex.rule());
    sim.nodes().forEach(seed -> builder.join(seed.address()));
    Node newcomer = builder.start();
    sim.advance(Duration.ofMillis(1));
    listen();
    newcomer.ready().join();
    listen();
  }

  private void store() {
    Node node = sim.node(0);
    Bucket<String> bucket = node.bucket("towns", String.class);
    var unused = bucket.watch("town 1", change -> {}).join();
    for (int i = 0; i < 20; i++) {
      bucket.put("town " + i, "Saitama").join();
      sim.anyNode().bucket("towns", String.class).get("town " + 2 * i).join();
    }
    bucket.remove("town 2").join();
    bucket.scan("town").join();
    unused.close();
    node.signed("signed", String.class).put(node.identity(), "key", "value").join();
    node.sets("sets", String.class).add("key", "element").join();
    SearchIndex books = SearchIndex.open(node, "books");
    books.add(node.identity(), new Document("1", "a tale")).join();
    books.find(Query.of("tale")).join();
    node.statusOf(sim.node(1).self()).join();
    node.linksOf(sim.node(1).self()).join();
    node.acceptLoss().join();
  }

  private void talk() {
    Protocol<String, String> echo = new Protocol<>("echo/1", String.class, String.class);
    List<Group<String>> groups = new ArrayList<>();
    for (Node node : sim.nodes()) {
      node.handle(echo, (from, text) -> text);
      node.accept("sink/1", stream -> {});
      node.datagrams().relay().join();
      node.topic("news", String.class).subscribe(message -> {}).join();
      groups.add(node.group("chat", String.class));
      groups.get(groups.size() - 1).join((sender, text) -> {}).join();
      listen();
    }
    for (Node node : sim.nodes()) {
      Mesh.Handler handler =
          Stubs.of(
              Mesh.Handler.class, Map.of("admits", id -> true, "greeting", none -> new byte[2]));
      Mesh mesh = node.datagrams().open("mesh", Optional.empty(), made -> handler).join();
      listen();
      node.datagrams().reactor().execute(() -> mesh.useRelays(List.of(sim.node(3).self())));
      node.datagrams().reactor().execute(() -> mesh.seek(sim.node(0).id()));
      node.request(sim.node(0).id(), echo, "hello").join();
      node.topic("news", String.class).publish("hello").join();
    }
    ByteStream stream = sim.node(1).open(sim.node(0).id(), "sink/1").join();
    stream.write(new byte[9]).join();
    stream.reset("enough");
    groups.forEach(group -> group.sendSafe("hello").join());
    groups.forEach(group -> group.coordination().mutex("door").acquire().join().close());
    groups
        .get(1)
        .coordination()
        .locks(DeadlockPolicy.WAIT_DIE)
        .begin()
        .lock(Lock.exclusive("t"))
        .join();
    sim.node(0).groupsOf(sim.node(1).self()).join();
  }

  private void agree() {
    for (Node node : sim.nodes()) {
      node.agreements().atomics("jobs").join().increment("tickets", 1).join();
      listen();
    }
    sim.node(0).agreements().atomics("more").join().get("tickets").join();
    sim.node(0).agreements().countsOn(sim.node(1).self()).join();
  }

  private void churn() {
    for (int i = 0; i < 3; i++) {
      sim.chooseKeys(true);
      add();
      if (i == 0) {
        sim.node(0).close();
      } else {
        sim.crash(sim.node(0));
      }
      sim.advance(Duration.ofSeconds(15));
    }
  }

  /** Some protocols are served only from their first use, so this is done again and again. */
  private void listen() {
    for (Node node : sim.nodes()) {
      Map<?, ?> services = (Map<?, ?>) field(field(node, "transport"), "services");
      @SuppressWarnings("unchecked")
      var typed = (Map<Long, Transport.Service<?, ?>>) services;
      typed.replaceAll((id, service) -> tapped.contains(service) ? service : tap(service));
    }
  }

  private static Object field(Object owner, String name) {
    for (Class<?> type = owner.getClass(); ; type = type.getSuperclass()) {
      try {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
      } catch (ReflectiveOperationException expected) {
        // It is the superclass's.
      }
    }
  }

  private <Q, R> Transport.Service<Q, R> tap(Transport.Service<Q, R> service) {
    Rpc<Q, R> rpc = service.rpc();
    Consumer<Q> requests = keeper(rpc.name(), rpc.request());
    Consumer<R> replies = keeper(rpc.name() + " reply", rpc.reply());
    Transport.Service<Q, R> tapping =
        new Transport.Service<>(
            rpc,
            (from, request, reply) -> {
              requests.accept(request);
              service
                  .handler()
                  .handle(from, request, Replies.of(replies.andThen(reply::succeed), reply::fail));
            });
    tapped.add(tapping);
    return tapping;
  }

  /** Keeps one message of each length, as those are the likeliest to differ in kind. */
  private <T> Consumer<T> keeper(String name, Codec<T> codec) {
    codecs.put(name, codec);
    return message -> {
      byte[] bytes = MessagesFuzz.encode(codec, message);
      List<byte[]> kept = samples.get(name);
      if (kept.size() < SAMPLES_EACH
          && bytes.length <= MAX_SAMPLE_BYTES
          && kept.stream().noneMatch(other -> other.length == bytes.length)) {
        kept.add(bytes);
      }
    };
  }
}
