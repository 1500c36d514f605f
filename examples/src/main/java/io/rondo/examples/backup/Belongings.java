package io.rondo.examples.backup;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Copies;
import io.rondo.examples.home.Home;
import io.rondo.examples.sns.DeviceBackup;
import io.rondo.pki.CertificateAuthority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a home has besides its nodes and its network, and of which the ring has no copy. */
final class Belongings {
  private static final String DESK = "ticket-desk";

  /** Their files are replaced in one step or only grow, so they can be copied while in use. */
  private static final Pattern PLAIN =
      Pattern.compile("[a-z]+-identity(-\\d+)?|charter|proxy|vpn-.+|" + DESK);

  private Belongings() {}

  static List<Path> in(Home home) throws IOException {
    return !Files.isDirectory(home.directory())
        ? List.of()
        : MoreFiles.listFiles(home.directory()).stream()
            .filter(path -> isCa(path) || DeviceBackup.isDevice(path) || isPlain(path))
            .sorted()
            .toList();
  }

  private static boolean isCa(Path path) {
    return path.getFileName().toString().matches("ca(-.+)?") && CertificateAuthority.exists(path);
  }

  private static boolean isPlain(Path path) {
    return PLAIN.matcher(path.getFileName().toString()).matches();
  }

  static void backUp(Path part, Home backup, Terminal terminal) throws IOException {
    Path target = backup.directory().resolve(part.getFileName());
    if (isCa(part)) {
      CertificateAuthority.at(part).copyTo(target);
    } else if (DeviceBackup.isDevice(part)) {
      DeviceBackup.write(part, target, terminal);
    } else {
      Copies.copy(part, Copies.filesIn(part), target, terminal);
    }
  }

  /** What the home has already stays: it is another's, or newer. */
  static void restore(Home backup, List<Path> files, Home home, Terminal terminal)
      throws IOException {
    for (Path part : in(backup)) {
      String name = part.getFileName().toString();
      Path target = home.directory().resolve(name);
      if (Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)
          && Copies.filesIn(target).isEmpty()) {
        // A command that found nothing there has left it. The claim fails if that still runs.
        home.claim(name).close();
        MoreFiles.deleteRecursively(target, RecursiveDeleteOption.ALLOW_INSECURE);
      }
      if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
        terminal.note("Keeping the home's own %s; the backup's is %s.", name, part);
        continue;
      }
      if (isCa(part)) {
        CertificateAuthority.at(part).copyTo(target);
      } else {
        Copies.copy(part, files, target, terminal);
      }
      terminal.print("Restored %s into %s.", name, home.directory());
      advise(part, terminal);
    }
  }

  private static void advise(Path part, Terminal terminal) {
    if (isCa(part)) {
      terminal.note(
          "Warning: %s knows nothing since the backup. Before `rondo pki serve`, revoke again what was revoked since, and stop the CA in its old home.",
          part.getFileName());
    } else if (part.endsWith(DESK)) {
      terminal.note(
          "Warning: the ticket desk knows nothing since the backup. Ban again whoever was banned since; those given a pass since can get a second.");
    } else if (DeviceBackup.isDevice(part)) {
      terminal.note("Start the client with `rondo sns serve`, and --listen if its address is new.");
    }
  }
}
