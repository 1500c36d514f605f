package io.rondo.core;

import static io.rondo.core.RealNodes.await;
import static io.rondo.core.RealNodes.awaitRing;
import static io.rondo.core.RealNodes.towns;
import static io.rondo.core.sim.Sims.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.error.UnavailableException;
import io.rondo.core.routing.Routing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Data directories on a real disk. */
class RealDiskTest {
  private static final Map<String, String> ENTRIES = numbered("k", 3000);

  @TempDir Path folder;
  @RegisterExtension final RealNodes nodes = new RealNodes();

  private Node.Builder on(String name) {
    return nodes.builder().dataDirectory(folder.resolve(name));
  }

  private List<Node> threeWithEntries() {
    Node first = nodes.ready(on("a"));
    List<Node> ring =
        List.of(
            first,
            nodes.ready(on("b").join(first.address())),
            nodes.ready(on("c").join(first.address())));
    awaitRing(ring);
    towns(first).putAll(ENTRIES).join();
    ring.forEach(
        node ->
            await("the copy of " + node, () -> node.status().join().entries() == ENTRIES.size()));
    return ring;
  }

  private static void assertHoldsEntries(Node node) {
    assertThat(towns(node).getAll(ENTRIES.keySet()).join()).isEqualTo(ENTRIES);
  }

  @Test
  void identitiesEntriesAndKnownPeersOutliveACrashOfEveryNode() {
    List<Node> before = threeWithEntries();
    towns(before.get(0)).put("removed", "value").join();
    towns(before.get(0)).remove("removed").join();
    before.forEach(Node::halt);
    // No seeds, and only one of them where it was.
    List<Node> after =
        List.of(
            nodes.start(on("a").listen(before.get(0).address())),
            nodes.start(on("b")),
            nodes.start(on("c")));
    awaitRing(after);
    assertThat(after).extracting(Node::id).isEqualTo(before.stream().map(Node::id).toList());
    assertHoldsEntries(after.get(2));
    assertThat(towns(after.get(1)).get("removed").join()).isEmpty();
    assertThat(after.get(1).status().join().degradedShare()).isZero();
  }

  @Test
  void aDirectoryInUseOrOfAnotherNetworkOrFormatIsRefusedAndLeftAlone() throws IOException {
    Node node = nodes.ready(on("a"));
    towns(node).put("tomo", "Saitama").join();
    assertThatThrownBy(on("a")::start)
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("another node is using it");
    node.close();
    assertThatThrownBy(
            Node.builder(Network.open("other"), Routing.successorsOnly())
                    .dataDirectory(folder.resolve("a"))
                ::start)
        .hasMessageContaining("another network");
    Path format = folder.resolve("a/format");
    String original = Files.readString(format);
    Files.writeString(format, original.replace("rondo-data 1", "rondo-data 2"));
    assertThatThrownBy(on("a")::start).hasMessageContaining("its format is 'rondo-data 2'");
    Files.writeString(format, original);
    assertThat(towns(nodes.ready(on("a"))).get("tomo").join()).contains("Saitama");
  }

  @Test
  void goodCopiesRepairADiskWithFlippedBytes() throws IOException {
    List<Node> ring = threeWithEntries();
    ring.get(2).halt();
    flipBytes(folder.resolve("c/store"));
    Node repaired = nodes.ready(on("c").join(ring.get(0).address()));
    awaitRing(List.of(ring.get(0), ring.get(1), repaired));
    assertThat(repaired.self().incarnation()).isNotEqualTo(ring.get(2).self().incarnation());
    ring.get(0).close();
    ring.get(1).close();
    assertHoldsEntries(repaired);
  }

  /** The two wait out one takeover side by side, and know of nobody, so they never meet. */
  @Test
  void theOnlyCopyIfDamagedIsKeptAndUnavailableNotAbsentAndItsBackupRestoresIt()
      throws IOException {
    Node node = nodes.ready(on("a"));
    towns(node).putAll(ENTRIES).join();
    node.backup(folder.resolve("copy")).join();
    assertThatThrownBy(node.backup(folder.resolve("copy"))::join)
        .hasMessageContaining("exists already");
    towns(node).put("afterwards", "value").join();
    node.halt();
    flipBytes(folder.resolve("a/store"));
    Node damaged = nodes.start(on("a"));
    Node restored = nodes.start(on("copy"));

    assertThatThrownBy(towns(damaged).get("k1")::join)
        .hasCauseInstanceOf(UnavailableException.class)
        .hasMessageContaining("was lost");
    assertThat(folder.resolve("a")).isDirectoryContaining("glob:**/damaged-*");
    await(
        "the backup to be taken up",
        () -> restored.status().join().heldShare() > 0.999 && restored.status().join().isHealthy());
    assertThat(restored.id()).isEqualTo(node.id());
    assertHoldsEntries(restored);
    assertThat(towns(restored).get("afterwards").join()).isEmpty();
  }

  private static void flipBytes(Path store) throws IOException {
    try (Stream<Path> files = Files.list(store)) {
      Path largest =
          files
              .filter(file -> file.toString().matches(".*\\.(log|sst)"))
              .max(Comparator.comparing(file -> file.toFile().length()))
              .orElseThrow();
      byte[] bytes = Files.readAllBytes(largest);
      IntStream.range(0, 16).forEach(i -> bytes[bytes.length / 2 + i] ^= 0x55);
      Files.delete(largest); // A backup may share it by a hard link.
      Files.write(largest, bytes);
    }
  }
}
