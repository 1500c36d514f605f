package io.rondo.examples.backup;

import io.rondo.core.Node;
import io.rondo.core.async.Futures;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.home.Copies;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.FolderSocket;
import io.rondo.examples.home.PrivateFiles;
import io.rondo.vdb.Databases;
import io.rondo.vdb.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;

/**
 * How a running node is asked for a backup. The request is a word and a folder, and the answer is
 * empty or a complaint.
 */
public final class BackupSocket implements AutoCloseable {
  private static final String NAME = "backup.socket";

  private static final String DATA = "data ";
  private static final String DATABASES = "databases ";

  private final FolderSocket socket;

  /** Serves {@code node}, one request at a time, until closed. */
  public static BackupSocket open(Folder folder, Node node) throws IOException {
    return new BackupSocket(
        FolderSocket.open(folder.path().resolve(NAME), request -> answer(node, request)));
  }

  private BackupSocket(FolderSocket socket) {
    this.socket = socket;
  }

  private static String answer(Node node, String request) {
    try {
      if (request.startsWith(DATABASES)) {
        return dump(node, Path.of(request.substring(DATABASES.length())));
      }
      Path target = Path.of(request.substring(DATA.length()));
      Copies.requireInReach(target);
      node.backup(target).join();
      return "";
    } catch (RuntimeException e) {
      return String.valueOf(Futures.cause(e).getMessage());
    }
  }

  /** A database that cannot be read must not keep the others out of the backup. */
  private static String dump(Node node, Path backup) {
    StringJoiner complaints = new StringJoiner("; ");
    for (String database : Databases.catalogsOn(node)) {
      Path file = Dumps.fileIn(backup, database);
      try {
        // Another of the home's nodes may have written it.
        if (!Files.exists(file)) {
          PrivateFiles.createDirectory(Dumps.folderIn(backup));
          Databases.backUp(node, database, file);
        }
      } catch (IOException | SqlException e) {
        complaints.add(database + ": " + e.getMessage());
      }
    }
    return complaints.toString();
  }

  /** Says whether a node that keeps its data on disk runs in {@code folder}. */
  static boolean answersIn(Path folder) throws IOException {
    return FolderSocket.answersAt(folder.resolve(NAME));
  }

  /** Has the node that runs in {@code folder} copy its data to {@code target}, and waits. */
  static void copyData(Path folder, Path target) {
    String complaint = ask(folder, DATA, target);
    if (!complaint.isEmpty()) {
      throw new Failure(Exit.COULD_NOT_ASK, "%s: %s", folder.getFileName(), complaint);
    }
  }

  /** Has that node add the databases whose catalogs it has to a backup, and says what failed. */
  static String dumpDatabases(Path folder, Path backup) {
    return ask(folder, DATABASES, backup);
  }

  private static String ask(Path folder, String what, Path target) {
    try {
      return FolderSocket.ask(folder.resolve(NAME), what + target.toAbsolutePath());
    } catch (IOException e) {
      return "it stopped before it had finished";
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
