package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the launcher, with stand-ins for Maven and the JVM. */
@Timeout(120)
@EnabledOnOs({OS.LINUX, OS.MAC})
final class LauncherTest {
  @TempDir Path scratch;
  private Path root;
  private Path jar;

  @BeforeEach
  void layOut() throws IOException {
    root = scratch.resolve("a checkout");
    jar = root.resolve("examples/target/rondo.jar");
    script(root.resolve("rondo"), Files.readString(Path.of("../rondo")));
    Files.createFile(root.resolve("pom.xml"));
    Files.createSymbolicLink(scratch.resolve("link"), Path.of("a checkout/rondo"));
    script(scratch.resolve("bin/java"), "#!/bin/sh\nfor last; do :; done; printf %s \"$last\"\n");
    script(
        scratch.resolve("bin/mvn"),
        "#!/bin/sh\necho chatter; echo >>builds; echo >examples/target/rondo.jar; [ ! -e broken ]\n");
  }

  @Test
  void buildsOnceForManyAndAgainAfterAnEdit() throws Exception {
    for (Process each : List.of(launch(), launch(), launch())) {
      assertRuns(each);
    }
    assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(1);

    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertRuns(launch());
    assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(2);
  }

  @Test
  void failedBuildLeavesNoJarAndNoLock() throws Exception {
    Files.createFile(root.resolve("broken"));
    assertThat(launch().waitFor()).isEqualTo(3);
    assertThat(jar.getParent()).isEmptyDirectory();
  }

  @Test
  void jarOfAKilledBuildIsMadeAgain() throws Exception {
    Process ended = launch();
    assertRuns(ended);
    Files.createSymbolicLink(
        jar.resolveSibling("launcher.lock"), Path.of(Long.toString(ended.pid())));
    assertRuns(launch());
    assertThat(Files.readAllLines(root.resolve("builds"))).hasSize(2);
  }

  @Test
  void unpackedArchiveNeverBuildsOrRemovesItsJar() throws Exception {
    Files.delete(root.resolve("pom.xml"));
    Path packed = root.resolve("lib/rondo.jar");
    script(packed, "");
    Process ended = launch();
    assertRuns(ended);
    Files.createSymbolicLink(
        packed.resolveSibling("launcher.lock"), Path.of(Long.toString(ended.pid())));
    assertRuns(launch());
    assertThat(packed).exists();
    assertThat(root.resolve("builds")).doesNotExist();
  }

  @Test
  void anUpgradeIsPreparedForFastStartsThoughItsJarWasBuiltLongAgo() throws Exception {
    Files.delete(root.resolve("pom.xml"));
    Path packed = root.resolve("lib/rondo.jar");
    script(packed, "old");
    assertRuns(launch());
    Path log = packed.resolveSibling("archive.log");
    Files.delete(log);
    FileTime built = Files.getLastModifiedTime(packed);
    script(packed, "old");
    Files.setLastModifiedTime(packed, built);
    assertRuns(launch());
    assertThat(log).as("in a copy, such as a container's image").doesNotExist();

    script(packed, "new");
    Files.setLastModifiedTime(packed, FileTime.fromMillis(0));
    assertRuns(launch());
    assertThat(log).exists();
  }

  private static void assertRuns(Process process) throws Exception {
    assertThat(process.getInputStream()).hasContent("two  words *");
    assertThat(process.waitFor()).isZero();
  }

  private Process launch() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(scratch.resolve("link").toString(), "get", "two  words *");
    builder.environment().put("JAVA_HOME", scratch.toString());
    builder.environment().put("PATH", scratch.resolve("bin") + ":" + System.getenv("PATH"));
    return builder.start();
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
  }
}
