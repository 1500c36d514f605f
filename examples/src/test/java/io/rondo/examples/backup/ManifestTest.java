package io.rondo.examples.backup;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestTest {
  @Test
  void listWithAnImpossibleNameIsCalledDamaged(@TempDir Path backup) throws IOException {
    Files.writeString(backup.resolve("SHA256SUMS"), "0".repeat(64) + "  node\0\0");

    assertThatThrownBy(() -> Manifest.verify(backup, Terminal.system()))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("the backup is damaged");
  }
}
