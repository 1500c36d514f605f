package io.rondo.examples.backup;

import static io.rondo.fuzz.Inputs.check;

import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.fuzz.Target;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A backup's list of files is refused by name, or lists only files of the backup. */
public final class BackupFuzz implements Target {
  private final Path backup = Path.of("backup").toAbsolutePath();
  private final Path list = backup.resolve("SHA256SUMS");
  private final Terminal terminal =
      new Terminal(
          InputStream.nullInputStream(),
          OutputStream.nullOutputStream(),
          OutputStream.nullOutputStream(),
          Map.of());

  @Override
  public List<byte[]> seeds() throws IOException {
    Files.writeString(
        Files.createDirectories(backup.resolve("node-7400")).resolve("format"), "one");
    Files.writeString(backup.resolve("seeds"), "two");
    Files.deleteIfExists(list);
    Manifest.write(backup, terminal);
    return List.of(Files.readAllBytes(list));
  }

  @Override
  public void accept(byte[] input) throws IOException {
    Files.write(list, input);
    try {
      for (Path file : Manifest.verify(backup, terminal)) {
        check(file.toRealPath().startsWith(backup.toRealPath()), "a file is in the backup");
      }
    } catch (Failure expected) {
      // It names the file.
    }
  }
}
