package io.rondo.examples.sns;

import static io.rondo.examples.home.NodeFolders.ROUTING;
import static io.rondo.examples.node.Resident.LISTEN;

import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Copies;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.Home;
import io.rondo.sns.Sns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Backs up a home's device: its key, its settings and its share of the club's data. */
public final class DeviceBackup {
  private static final List<String> SETTINGS =
      List.of(
          ThisDevice.ACCOUNT, LISTEN, ROUTING, HomeUplink.ADVERTISE, HomeUplink.SHARE, "language");

  private DeviceBackup() {}

  /** Says whether {@code path} is the folder of a device that has an account. */
  public static boolean isDevice(Path path) {
    return path.endsWith(ThisDevice.FOLDER) && Sns.exists(path.resolve(ThisDevice.ACCOUNT));
  }

  /** Copies the device in {@code folder}, whether or not its client is running. */
  public static void write(Path folder, Path target, Terminal terminal) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : SETTINGS) {
      files.addAll(Copies.filesIn(folder.resolve(name)));
    }
    Copies.copy(folder, files, target, terminal);
    Home home = new Home(Objects.requireNonNull(folder.getParent()));
    Path data = target.resolve(Folder.DATA);
    if (ThisDevice.isServed(home)) {
      ThisDevice.handOver(new Errand.CopyData(data.toString()), home);
      return;
    }
    try (Folder held = home.claim(ThisDevice.FOLDER)) {
      copyUnopened(held, data, terminal);
    }
  }

  /** Copies a data directory that no node has open, and marks it as a node's own backups are. */
  static void copyUnopened(Folder folder, Path target, Terminal terminal) throws IOException {
    Copies.copy(folder.data(), Copies.filesIn(folder.data()), target, terminal);
    if (Files.isDirectory(target)) {
      Files.write(target.resolve("backup"), new byte[0]);
    }
  }
}
