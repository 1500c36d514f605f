package io.rondo.examples.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.file.Path;

/** Where a backup keeps its SQL databases. */
public final class Dumps {
  private Dumps() {}

  static Path folderIn(Path backup) {
    return backup.resolve("databases");
  }

  /** Returns a database's file. Some file systems would alter or confuse any but plain names. */
  public static Path fileIn(Path backup, String database) {
    String name =
        database.matches("[a-z0-9_][a-z0-9_.-]*")
            ? database
            : Hashing.sha256().hashString(database, UTF_8).toString();
    return folderIn(backup).resolve(name + ".dump");
  }
}
