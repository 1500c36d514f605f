package io.rondo.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.rondo.chord.Chord;
import io.rondo.core.ByteStream;
import io.rondo.core.Node;
import io.rondo.core.StreamHandler;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.sim.Simulation;
import io.rondo.proxy.circuit.Rings;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.local.Requester;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a first relay gains by turning on its user. */
class LyingRelayTest {
  private enum Lie {
    HIDES_THE_GATEWAYS,
    EXTENDS_NO_CIRCUIT,
    HOLDS_BYTES_BACK
  }

  private final Map<NodeId, Lie> liars = new HashMap<>();
  private final List<ByteStream> entered = new ArrayList<>();
  private final SimTown town = new SimTown(Simulation.of(1, Chord.routing(), 6));

  private Node fickle(Node honest) {
    return Reflection.newProxy(
        Node.class,
        (self, method, arguments) -> {
          Lie lie = liars.get(honest.id());
          return switch (method.getName()) {
            case "membersOf" ->
                lie == Lie.HIDES_THE_GATEWAYS && arguments[0].equals(Rings.GATEWAYS)
                    ? completedFuture(List.of())
                    : method.invoke(honest, arguments);
            case "accept" ->
                honest.accept(
                    (String) arguments[0],
                    arguments[0].equals(Role.ENTRY.protocol())
                        ? stream -> enter(honest.id(), stream, (StreamHandler) arguments[1])
                        : (StreamHandler) arguments[1]);
            case "open" ->
                lie == Lie.EXTENDS_NO_CIRCUIT
                    ? failedFuture(new UnreachableException("it does not answer"))
                    : method.invoke(honest, arguments);
            default -> method.invoke(honest, arguments);
          };
        });
  }

  private void enter(NodeId relay, ByteStream stream, StreamHandler handler) throws Exception {
    entered.add(stream);
    handler.accept(
        Reflection.newProxy(
            ByteStream.class,
            (self, method, arguments) ->
                method.getName().equals("write") && liars.get(relay) == Lie.HOLDS_BYTES_BACK
                    ? new CompletableFuture<>()
                    : method.invoke(stream, arguments)));
  }

  private Requester user() {
    town.gateway(town.sim.node(5));
    town.sim.nodes().stream().limit(5).map(this::fickle).forEach(town::relay);
    Requester user = town.requester(town.sim.node(0), 2, Duration.ofMinutes(3));
    assertThat(town.get(user, 80, "/")).isEqualTo("/");
    return user;
  }

  private static NodeId entryOf(Requester user) {
    return user.paths().get(0).get(0);
  }

  /** Asks every few seconds, and says whether any request was answered. */
  private boolean getsThrough(Requester user, int tries) {
    for (int i = 0; i < tries; i++) {
      CompletableFuture<String> answer = town.ask(user, 80, "/", Fields.empty());
      town.idle(Duration.ofSeconds(5));
      if (answer.getNow("").equals("/")) {
        return true;
      }
    }
    return false;
  }

  @ParameterizedTest
  @EnumSource(names = {"EXTENDS_NO_CIRCUIT", "HOLDS_BYTES_BACK"})
  void aRelayThatBlocksCircuitsGivesWayToAStandbyAndNoNewOneIsDrawn(Lie lie) {
    Requester user = user();
    NodeId liar = entryOf(user);
    Set<NodeId> known = Set.copyOf(town.approached);

    liars.put(liar, lie);
    if (lie == Lie.EXTENDS_NO_CIRCUIT) {
      entered.forEach(stream -> stream.reset("the circuit is cut"));
    }

    assertThat(getsThrough(user, 30)).isTrue();
    town.idle(Duration.ofSeconds(40));
    assertThat(getsThrough(user, 1)).as("the liar does not come back").isTrue();
    assertThat(entryOf(user)).isNotEqualTo(liar).isIn(known);
  }

  @Test
  void aRelayThatHidesGatewaysIsReplacedButOnlyOneADay() {
    Requester user = user();
    NodeId liar = entryOf(user);

    liars.put(liar, Lie.HIDES_THE_GATEWAYS);
    town.until(() -> user.gateways() == 0);
    assertThat(getsThrough(user, 3)).isTrue();
    assertThat(entryOf(user)).isNotEqualTo(liar);

    Set<NodeId> known = Set.copyOf(town.approached);
    liars.put(entryOf(user), Lie.HIDES_THE_GATEWAYS);
    town.until(() -> user.gateways() == 0);
    assertThat(getsThrough(user, 4)).isFalse();
    assertThat(town.approached).isEqualTo(known);
  }
}
