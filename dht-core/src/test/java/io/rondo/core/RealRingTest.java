package io.rondo.core;

import static io.rondo.core.RealNodes.await;
import static io.rondo.core.RealNodes.awaitRing;
import static io.rondo.core.RealNodes.freeAddress;
import static io.rondo.core.RealNodes.towns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.net.InetAddresses;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.Identity;
import io.rondo.core.routing.Routing;
import java.io.IOException;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rings that form, change and heal on real sockets. */
@Timeout(180)
class RealRingTest {
  @RegisterExtension final RealNodes nodes = new RealNodes();

  private static void assertShared(Node writer, Node reader) {
    String value = writer + " to " + reader;
    towns(writer).put("shared", value).join();
    assertThat(towns(reader).get("shared").join()).contains(value);
  }

  @Test
  void callsSucceedWhileTheRingGrowsAndShrinks() {
    Node first = nodes.founder();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> calling =
        CompletableFuture.runAsync(
            () -> {
              do {
                String value = "at " + System.nanoTime();
                towns(first).put("tomo", value).join();
                assertThat(towns(first).get("tomo").join()).contains(value);
              } while (!done.get());
            },
            task -> new Thread(task).start());
    try {
      nodes.joining(first).close();
      nodes.joining(first).close();
      awaitRing(List.of(first, nodes.joining(first)));
    } finally {
      done.set(true);
    }
    calling.join();
  }

  @ParameterizedTest
  @ValueSource(strings = {"012", "210", "120"})
  void nodesWithTheSameSeedsFormOneRingInAnyOrder(String order) throws IOException {
    String[] seeds = {freeAddress(), freeAddress(), freeAddress()};
    List<Node> members = new ArrayList<>();
    List<CompletableFuture<Void>> writes = new ArrayList<>();
    for (String index : order.split("", 3)) {
      Node node = nodes.start(nodes.builder().listen(seeds[Integer.parseInt(index)]).join(seeds));
      members.add(node);
      writes.add(towns(node).put(index, "written"));
    }
    writes.forEach(CompletableFuture::join);
    awaitRing(members);
    for (Node node : members) {
      assertThat(towns(node).getAll(List.of("0", "1", "2")).join()).hasSize(3);
    }
  }

  @Test
  void callWaitsForASeedThatIsDownAtFirst() throws IOException {
    String seed = freeAddress();
    Node early = nodes.start(nodes.builder().join(seed));
    CompletableFuture<Void> write = towns(early).put("tomo", "Saitama");
    assertThatThrownBy(early.ready(Duration.ZERO)::join)
        .cause()
        .isInstanceOf(UnreachableException.class)
        .hasMessageContaining(seed);

    Node late = nodes.start(nodes.builder().listen(seed).join(seed));
    write.join();
    assertThat(towns(late).get("tomo").join()).contains("Saitama");
  }

  @Test
  void chainOfSeedsSurvivesTheRestartOfEachInTurn() {
    List<Node> chain = new ArrayList<>(List.of(nodes.founder()));
    for (int i = 0; i < 3; i++) {
      chain.add(nodes.joining(chain.get(i)));
    }
    towns(chain.get(0)).put("tomo", "Saitama").join();
    for (int i = 0; i < chain.size(); i++) {
      Node.Builder again = nodes.builder().listen(chain.get(i).address());
      chain.get(i).close();
      chain.set(i, nodes.ready(i == 0 ? again : again.join(chain.get(i - 1).address())));
      awaitRing(chain);
    }
    assertThat(towns(chain.get(0)).get("tomo").join()).contains("Saitama");
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true"})
  void restartedNodeIsReached(boolean sameIdentity, boolean samePort) {
    Node first = nodes.founder();
    Node second = nodes.joining(first);
    Identity identity = Identity.generate();
    Node before = nodes.ready(nodes.builder().identity(identity).join(first.address()));
    awaitRing(List.of(first, second, before));
    towns(before).put("tomo", "Saitama").join();
    before.halt();

    Node after =
        nodes.ready(
            nodes
                .builder()
                .identity(sameIdentity ? identity : Identity.generate())
                .listen(samePort ? before.address() : "127.0.0.1:0")
                .join(first.address()));
    awaitRing(List.of(first, second, after));
    assertThat(first.lookup(after.id().position()).join().owner()).isEqualTo(after.self());
    assertThat(towns(after).get("tomo").join()).contains("Saitama");
    assertShared(second, after);
  }

  private Node behind(Forwarder forwarder, Node.Builder builder) throws IOException {
    String bound = freeAddress();
    forwarder.forwardTo(bound);
    return nodes.ready(builder.listen(bound).advertise(forwarder.address()));
  }

  @Test
  void nodesBehindForwardersRejoinAfterALongStall() throws IOException {
    Forwarder toFirst = nodes.closing(new Forwarder());
    Forwarder toSecond = nodes.closing(new Forwarder());
    Node first = behind(toFirst, nodes.builder());
    Node second = behind(toSecond, nodes.builder().join(first.address()));
    assertThat(second.address()).isEqualTo(toSecond.address());
    awaitRing(List.of(first, second));
    towns(first).put("tomo", "Saitama").join();

    toFirst.stall();
    toSecond.stall();
    int dials = toFirst.accepted();
    awaitRing(List.of(first));
    awaitRing(List.of(second));
    await("a dial to time out and be repeated", () -> toFirst.accepted() >= dials + 2);
    toFirst.resume();
    toSecond.resume();

    awaitRing(List.of(first, second));
    assertThat(towns(second).get("tomo").join()).contains("Saitama");
    assertShared(second, first);
  }

  @Test
  void wrongAdvertisedAddressIsNamed() throws IOException {
    Node first = nodes.founder();
    String wrong = nodes.closing(new Forwarder()).address();
    Node lost = nodes.start(nodes.builder().advertise(wrong).join(first.address()));
    assertRefused(lost, RefusedException.Reason.WRONG_ADDRESS, wrong);
    assertThat(first.members().join()).containsExactly(first.self());
  }

  private static void assertRefused(Node node, RefusedException.Reason reason, String address) {
    assertThatThrownBy(node.ready()::join)
        .cause()
        .hasMessageContaining(address)
        .isInstanceOfSatisfying(
            RefusedException.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
  }

  @Test
  void thirtyTwoNodesStartedAtOnceFormOneRing() {
    Node first = nodes.start(nodes.builder());
    List<CompletableFuture<Node>> starting =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> nodes.ready(nodes.builder().join(first.address())),
                        task -> new Thread(task).start()))
            .limit(31)
            .toList();
    List<Node> all =
        Stream.concat(Stream.of(first), starting.stream().map(CompletableFuture::join)).toList();
    awaitRing(all);
    assertShared(all.get(7), all.get(31));
  }

  @Test
  void ringRunsOnIpv6() throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddresses.forString("::1")) != null);
    Node first = nodes.ready(nodes.builder().listen("[::1]:0"));
    assertThat(first.address()).startsWith("[::1]:");
    assertShared(first, nodes.ready(nodes.builder().listen("[::1]:0").join(first.address())));
  }

  @Test
  void seedByNameMayBeTheNodeItself() throws IOException {
    String address = freeAddress();
    String name = address.replace("127.0.0.1", "localhost");
    Node first = nodes.ready(nodes.keyed().listen(address).join(name));
    Node second = nodes.ready(nodes.builder().join(name));
    awaitRing(List.of(first, second));
    assertShared(first, nodes.start(nodes.builder().client().join(name)));
  }

  @Test
  void clientHoldsNothingAndOutlivesItsSeed() {
    Node first = nodes.founder();
    Node second = nodes.joining(first);
    Node client = nodes.ready(nodes.builder().client().join(first.address()));
    assertShared(client, second);
    assertThat(client.members().join()).containsExactlyInAnyOrder(first.self(), second.self());
    assertThat(client.status().join().entries()).isZero();
    first.close();
    assertShared(second, client);
  }

  @Test
  void openNetworkAdmitsByNameAlone() {
    Function<Network, Node.Builder> in = network -> Node.builder(network, Routing.successorsOnly());
    Node first = nodes.ready(in.apply(Network.open("park")));
    assertShared(first, nodes.start(in.apply(Network.open("park")).join(first.address())));
    for (Network other : List.of(Network.open("Park"), nodes.network)) {
      Node stranger = nodes.start(in.apply(other).join(first.address()));
      assertRefused(stranger, RefusedException.Reason.WRONG_NETWORK, first.address());
    }
  }
}
