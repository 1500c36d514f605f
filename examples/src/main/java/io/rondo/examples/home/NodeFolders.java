package io.rondo.examples.home;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rondo.examples.cli.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folders of a home's nodes. One that was restored waits under another name for the next node
 * that has no data, since on a new machine it may well get a new port.
 */
public final class NodeFolders {
  /** The file that names the routing of a node that has been on a ring. */
  public static final String ROUTING = "routing";

  /** The file that has the token of a node that has served HTTP. */
  public static final String HTTP_TOKEN = "http-token";

  private static final String NODE = "node-";
  private static final String RESTORED = "restored-";

  private NodeFolders() {}

  /** Returns the name of the folder of the node on {@code port}. */
  public static String nameFor(int port) {
    return NODE + port;
  }

  /** Returns the folders of the nodes that have run in {@code home}. */
  public static List<Path> all(Home home) throws IOException {
    return startingWith(NODE, home);
  }

  /** Says whether any node of {@code home} has been on a ring. */
  public static boolean anyHasRun(Home home) throws IOException {
    return all(home).stream().anyMatch(folder -> Files.exists(folder.resolve(ROUTING)));
  }

  /** Returns where a backup's {@code folder} goes in {@code home}. */
  public static Path restored(Path folder, Home home) {
    return home.directory().resolve(RESTORED + folder.getFileName());
  }

  /**
   * Throws if {@code home} already has the data of the node whose {@code folder} is in a backup.
   */
  public static void requireRoomFor(Path folder, Home home) {
    for (Path taken :
        List.of(home.directory().resolve(folder.getFileName()), restored(folder, home))) {
      if (Files.exists(taken.resolve(Folder.DATA))) {
        throw Failure.badInput(
            "%s already holds data, and nothing was restored%nStop its node and move it away, or restore into another --home.",
            taken);
      }
    }
  }

  /** Gives a folder that has no data a restored node's, that of its own port if there is one. */
  public static Optional<Path> takeRestored(Folder folder, Home home) throws IOException {
    if (Files.exists(folder.data())) {
      return Optional.empty();
    }
    List<Path> waiting = new ArrayList<>(startingWith(RESTORED, home));
    waiting.sort(Comparator.comparing(each -> !each.equals(restored(folder.path(), home))));
    for (Path each : waiting) {
      try {
        Files.move(each.resolve(Folder.DATA), folder.data(), ATOMIC_MOVE);
        copySettings(each, folder);
        MoreFiles.deleteRecursively(each, RecursiveDeleteOption.ALLOW_INSECURE);
        return Optional.of(each);
      } catch (NoSuchFileException expected) {
        // Another node that is starting took it.
      }
    }
    return Optional.empty();
  }

  /** Copies the lines that a node keeps beside its data. */
  public static void copySettings(Path from, Folder to) throws IOException {
    for (String name : List.of(ROUTING, HTTP_TOKEN)) {
      List<String> lines = PrivateFiles.read(from.resolve(name));
      if (!lines.isEmpty()) {
        to.keep(name, lines.get(0));
      }
    }
  }

  private static List<Path> startingWith(String prefix, Home home) throws IOException {
    if (!Files.isDirectory(home.directory())) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(home.directory())) {
      return entries
          .filter(each -> each.getFileName().toString().startsWith(prefix))
          .sorted()
          .toList();
    }
  }
}
