package io.rondo.core.store;

import static io.rondo.core.sim.Sims.ROUTING;
import static io.rondo.core.sim.Sims.seconds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.BlobId;
import io.rondo.core.Node;
import io.rondo.core.SealedBucket;
import io.rondo.core.Signed;
import io.rondo.core.SignedBucket;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.core.identity.Secret;
import io.rondo.core.node.Insides;
import io.rondo.core.ring.Neighbourhood;
import io.rondo.core.sim.Sims;
import io.rondo.core.sim.Simulation;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Signed and sealed records and owned blobs, among replicas that lie. */
class SignedTest {
  private static final String FEW = "io.rondo.core.sim.Sims#fewSeeds";
  private static final Identity TOMO = Identity.of(Secret.generate(new Random(1)));
  private static final Identity YUKI = Identity.of(Secret.generate(new Random(2)));

  private static SignedBucket<String> profiles(Node node) {
    return node.signed("profiles", String.class);
  }

  private static Optional<String> town(Node node) {
    return profiles(node).get(TOMO.id(), "town").join().map(Signed::value);
  }

  private static void put(Node node, String town) {
    profiles(node).put(TOMO, "town", town).join();
  }

  /** Runs on a settled ring of three, where every member holds every key. */
  private static void onThree(long seed, Consumer<Simulation> test) {
    Simulation.run(
        seed,
        ROUTING,
        3,
        sim -> {
          Sims.awaitPlaced(sim);
          test.accept(sim);
        });
  }

  private static List<Entry> settled(Simulation sim, Liar liar) {
    sim.advance(seconds(1));
    return liar.held();
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void aMemberThatClaimsToBeTheOnlyReplicaHidesNothing(long seed) {
    onThree(
        seed,
        sim -> {
          Liar liar = new Liar(sim.node(0));
          put(sim.node(1), "Nara");
          List<Entry> old = settled(sim, liar);
          put(sim.node(1), "Saitama");
          sim.advance(seconds(1));
          liar.claimEverything();
          for (String town : List.of("Saitama", "Kobe", "Sendai")) {
            if (!town.equals("Saitama")) {
              put(sim.addClient(), town);
            }
            for (int reader = 0; reader < 4; reader++) {
              liar.rollBackTo(old);
              assertThat(town(reader == 0 ? sim.node(1) : sim.addClient())).contains(town);
            }
            sim.advance(seconds(40));
          }
        });
  }

  /** Each makes a version that would win, were it believed, of a genuine one. */
  private static List<UnaryOperator<Entry>> forgeries() {
    return List.of(
        entry -> Signing.sign(Entry.of(entry.key(), new byte[] {'x'}), YUKI, entry.stamp() + 1),
        entry -> Signing.sign(Entry.tombstone(entry.key()), YUKI, entry.stamp() + 1),
        entry -> {
          entry.setVersion(entry.stamp() + 1, entry.nonce());
          return entry;
        },
        entry -> {
          entry.setVersion(entry.stamp(), Long.MAX_VALUE);
          return entry;
        },
        entry -> {
          entry.bytes()[entry.bytes().length - 1] ^= 1;
          return entry;
        },
        entry -> entry.expiringAt(1),
        Entry::expired);
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void ownersHaveKeysOfTheirOwnAndTheLaterWriteWinsWhateverTheClocks(long seed) {
    Simulation.run(
        seed,
        ROUTING,
        5,
        sim -> {
          sim.skewClock(sim.node(0), Duration.ofHours(1));
          long first = profiles(sim.node(0)).put(TOMO, "town", "Saitama").join();
          profiles(sim.node(0)).put(YUKI, "town", "Nara").join();
          List<CompletableFuture<Long>> unawaited =
              IntStream.range(0, 10)
                  .mapToObj(i -> profiles(sim.node(1)).put(TOMO, "town", "Town " + i))
                  .toList();
          List<Long> sequences = unawaited.stream().map(CompletableFuture::join).toList();
          assertThat(sequences).isSorted().doesNotHaveDuplicates().allMatch(later -> later > first);
          assertThat(profiles(sim.addClient()).get(TOMO.id(), "town").join())
              .contains(new Signed<>("Town 9", sequences.get(9)));

          profiles(sim.node(2)).remove(TOMO, "town").join();
          assertThat(town(sim.node(3))).isEmpty();
          assertThat(profiles(sim.node(3)).get(YUKI.id(), "town").join().map(Signed::value))
              .contains("Nara");
        });
  }

  @Test
  void replicasRefuseEveryForgedWrite() {
    onThree(
        1,
        sim -> {
          put(sim.node(0), "Saitama");
          Liar attacker = new Liar(sim.node(0));
          Entry genuine = settled(sim, attacker).get(0);
          for (UnaryOperator<Entry> forge : forgeries()) {
            assertThat(attacker.send(forge.apply(genuine.copy())))
                .containsInstanceOf(InvalidRecordException.class);
          }
          assertThat(town(sim.node(1))).contains("Saitama");
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void oneHonestCopyIsEnoughAgainstALiarAndAReplicaThatMissedTheWrite(long seed) {
    onThree(
        seed,
        sim -> {
          Liar liar = new Liar(sim.node(0));
          Liar behind = new Liar(sim.node(1));
          put(sim.node(2), "Saitama");
          List<Entry> old = settled(sim, liar);
          put(sim.node(2), "Kyoto");
          List<Entry> present = settled(sim, liar);
          List<Runnable> lies =
              new ArrayList<>(List.of(liar::withhold, () -> liar.rollBackTo(old)));
          forgeries().forEach(forge -> lies.add(() -> liar.alter(forge)));
          for (Runnable lie : lies) {
            for (Node reader : sim.nodes()) {
              behind.rollBackTo(old);
              liar.rollBackTo(present);
              lie.run();
              sim.pause(sim.node(2), Duration.ofMillis(300));
              assertThat(town(reader)).contains("Kyoto");
              assertThat(settled(sim, behind).get(0).bytes()).isEqualTo(present.get(0).bytes());
            }
          }
        });
  }

  @Test
  void aSilentReplicaHoldsAReadUpForABoundedTime() {
    onThree(
        1,
        sim -> {
          put(sim.node(0), "Saitama");
          sim.pause(sim.node(2), seconds(60));
          CompletableFuture<?> read = profiles(sim.node(0)).get(TOMO.id(), "town");
          sim.advance(Duration.ofMillis(1100));
          assertThat(read).isCompleted();
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOldValueCannotBeReplayedLongAfterARemovalOrAnExpiry(boolean removed) {
    Simulation.run(
        1,
        ROUTING,
        0,
        sim -> {
          for (int i = 0; i < 3; i++) {
            Node.Builder builder = sim.builder().tombstoneLifetime(Duration.ofMinutes(1));
            sim.nodes().forEach(seed -> builder.join(seed.address()));
            builder.start().ready().join();
          }
          Sims.awaitPlaced(sim);
          Liar liar = new Liar(sim.node(0));
          put(sim.node(1), "Saitama");
          List<Entry> old = settled(sim, liar);
          Sims.bucket(sim.node(1)).remove("a plain tombstone, which goes").join();
          if (removed) {
            profiles(sim.node(1)).remove(TOMO, "town").join();
          } else {
            profiles(sim.node(1)).put(TOMO, "town", "Kyoto", seconds(5)).join();
            assertThat(town(sim.node(2))).contains("Kyoto");
          }
          sim.advance(Duration.ofMinutes(10));
          assertThat(new Liar(sim.node(1)).held()).singleElement().matches(Entry::isTombstone);

          assertThat(liar.send(old.get(0))).isEmpty();
          liar.rollBackTo(old);
          sim.advance(Duration.ofMinutes(5));
          liar.rollBackTo(old);
          sim.nodes().forEach(reader -> assertThat(town(reader)).isEmpty());
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void repairSpreadsNoForgeryAndAWatchTellsNone(long seed) {
    onThree(
        seed,
        sim -> {
          put(sim.node(1), "Saitama");
          Liar liar = new Liar(sim.node(0));
          Entry genuine = settled(sim, liar).get(0);
          liar.alter(forgeries().get(0));
          List<String> told = new ArrayList<>();
          profiles(sim.addClient())
              .watch(
                  TOMO.id(),
                  "town",
                  change -> told.add(change.value().map(Signed::value).orElse("-")))
              .join();
          sim.add().ready().join();
          sim.advance(Duration.ofMinutes(10));
          for (Node honest : sim.nodes().subList(1, 4)) {
            assertThat(new Liar(honest).held())
                .allMatch(held -> Arrays.equals(held.bytes(), genuine.bytes()));
          }
          put(sim.node(1), "Kyoto");
          sim.advance(seconds(1));
          sim.crash(sim.node(0));
          profiles(sim.node(1)).put(TOMO, "town", "Nara", seconds(20)).join();
          sim.advance(seconds(30));
          assertThat(told).containsExactly("Saitama", "Kyoto", "Nara", "-");
        });
  }

  @Test
  void aWatchIgnoresForgedAndReplayedNews() {
    onThree(
        1,
        sim -> {
          Liar liar = new Liar(sim.node(0));
          put(sim.node(1), "Saitama");
          Entry old = settled(sim, liar).get(0);
          put(sim.node(1), "Kyoto");
          Entry present = settled(sim, liar).get(0);
          List<String> told = new ArrayList<>();
          profiles(sim.node(1))
              .watch(TOMO.id(), "town", change -> told.add(change.value().orElseThrow().value()))
              .join();
          Watch watch = Insides.of(sim.node(1)).watches().bySubscription.values().iterator().next();
          for (Node from : sim.nodes()) {
            watch.onNews(from.self(), old);
            forgeries().forEach(forge -> watch.onNews(from.self(), forge.apply(present.copy())));
          }
          put(sim.node(2), "Nara");
          sim.advance(seconds(5));
          assertThat(told).containsExactly("Kyoto", "Nara");
        });
  }

  @Test
  void aSealedRecordIsReadOnlyByItsRecipientAndCannotBePassedOffAsAnothers() {
    onThree(
        1,
        sim -> {
          sim.node(0).signed("keys", PublicIdentity.class).put(YUKI, "", YUKI.toPublic()).join();
          PublicIdentity yuki =
              sim.node(1)
                  .signed("keys", PublicIdentity.class)
                  .get(YUKI.id(), "")
                  .join()
                  .orElseThrow()
                  .value();
          SealedBucket<String> mail = sim.node(1).sealed("mail", String.class);
          List<String> told = new ArrayList<>();
          mail.watch(
                  TOMO.id(),
                  YUKI,
                  "1",
                  change -> told.add(change.value().map(Signed::value).orElse("-")))
              .join();
          mail.put(TOMO, yuki, "1", "meet at noon").join();
          assertThat(mail.get(TOMO.id(), YUKI, "1").join().map(Signed::value))
              .contains("meet at noon");
          assertThat(mail.get(TOMO.id(), TOMO, "1").join()).isEmpty();

          Liar holder = new Liar(sim.node(2));
          Entry held =
              settled(sim, holder).stream()
                  .filter(entry -> entry.kind() == Key.Kind.SEALED)
                  .findFirst()
                  .orElseThrow();
          assertThat(new String(held.bytes(), ISO_8859_1)).doesNotContain("noon");
          Identity thief = sim.identityOf(sim.node(2));
          byte[] key = held.key().bytes();
          System.arraycopy(
              thief.id().toBytes(), 0, key, held.key().bucketPrefix().length, NodeId.BYTES);
          Entry copy =
              Entry.of(
                  Key.of(key),
                  Arrays.copyOfRange(held.bytes(), held.valueOffset(), held.bytes().length));
          assertThat(holder.send(Signing.sign(copy, thief, 1))).isEmpty();
          assertThatThrownBy(mail.get(thief.id(), YUKI, "1")::join)
              .hasMessageContaining("not sealed to");

          mail.remove(TOMO, YUKI.id(), "1").join();
          sim.advance(seconds(1));
          assertThat(told).containsExactly("meet at noon", "-");
        });
  }

  @ParameterizedTest
  @MethodSource(FEW)
  void onlyItsOwnerRemovesAnOwnedBlob(long seed) {
    onThree(
        seed,
        sim -> {
          byte[] content = new byte[600_000];
          sim.random().nextBytes(content);
          BlobId id = sim.node(1).blobs("files", TOMO).put(content).join();
          sim.node(0).blobs("files", YUKI).remove(id).join();
          sim.node(0).blobs("files").remove(id).join();
          Liar liar = new Liar(sim.node(0));
          sim.advance(seconds(1));
          // The removal without an owner left a tombstone, which has no room for a signature.
          liar.alter(held -> held.proof().hasRemaining() ? forgeries().get(1).apply(held) : held);
          sim.add().ready().join();
          sim.advance(Duration.ofMinutes(10));
          for (Node reader : sim.nodes()) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            assertThat(reader.blobs("files", TOMO.id()).get(id, out).join()).isTrue();
            assertThat(Arrays.mismatch(out.toByteArray(), content)).isEqualTo(-1);
          }
          sim.node(2).blobs("files", TOMO).remove(id).join();
          assertThat(sim.node(3).blobs("files", TOMO.id()).size(id).join()).isEmpty();
        });
  }

  @Test
  void anOwnerCanWriteAgainAfterEveryCopyIsLost() {
    onThree(
        1,
        sim -> {
          put(sim.node(0), "Saitama");
          long position = settled(sim, new Liar(sim.node(0))).get(0).position();
          sim.add().ready().join();
          Sims.awaitPlaced(sim);
          sim.nodes().stream()
              .sorted(Comparator.comparing(Node::self, Neighbourhood.clockwiseFrom(position)))
              .limit(3)
              .forEach(sim::crash);
          sim.advance(seconds(30));
          assertThatThrownBy(() -> town(sim.node(0))).hasMessageContaining("was lost");
          put(sim.node(0), "Kyoto");
          assertThat(town(sim.node(0))).contains("Kyoto");
        });
  }
}
