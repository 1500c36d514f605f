package io.rondo.benchmarks.interfaces;

import io.rondo.chord.Chord;
import io.rondo.core.Bucket;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Address;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Three {@code rondo node} processes with their data on disk, and a way in by each interface. */
final class Stage implements AutoCloseable {
  final Shell shell;
  final Path folder;
  final Node client;
  final Database database;

  /** The processes are the shell's to end. */
  Stage(Shell shell, Path folder) throws IOException, InterruptedException {
    this.shell = shell;
    this.folder = folder;
    List<String> ready = shell.serve("rondo node --listen 127.0.0.1:0 --http 127.0.0.1:0");
    String seed = ready.get(1);
    int port = Address.parse(seed).port();
    shell.set("RONDO_JOIN", seed);
    shell.set("PORT", port);
    shell.set("URL", ready.get(ready.size() - 1).replace("http=", "") + "/v1");
    shell.set(
        "TOKEN", Files.readString(folder.resolve("home/node-" + port + "/http-token")).strip());
    shell.serve("rondo node --listen 127.0.0.1:0");
    shell.serve("rondo node --listen 127.0.0.1:0 --gateway");
    shell.run("rondo status --wait-healthy && rondo pki init && rondo secret password", "");

    Network network = Network.withSecret(Secret.read(folder.resolve("home/secret")));
    client = Node.builder(network, Chord.routing()).client().join(seed).start();
    database = Databases.create(client, "shop");
    shell.set("PGPASSWORD", Files.readString(folder.resolve("password")).strip());
    shell.set(
        "PG",
        shell.serve("rondo sql serve --db shop --pg 127.0.0.1:0 --password-file password").get(1));
  }

  Job job(String label, Object expected) {
    return new Job(shell, label, expected);
  }

  Bucket<String> bucket(String name) {
    return client.bucket(name, String.class);
  }

  /** Runs a statement, and returns how many rows it gave or changed. */
  long sql(String statement) {
    try (Session session = database.session();
        Result result = session.execute(statement)) {
      if (result.columns().isEmpty()) {
        return result.count();
      }
      long rows = 0;
      while (result.next()) {
        rows++;
      }
      return rows;
    }
  }

  /** Returns a call of curl with the node's token, which fails on any status but 2xx. */
  static String curl(String arguments) {
    return "curl -qsSf --fail-early --noproxy '*' --oauth2-bearer $TOKEN " + arguments;
  }

  /** Returns a call of psql that prints bare results, and stops at an error. */
  static String psql(String arguments) {
    return "psql $PG -XAt -v ON_ERROR_STOP=1 " + arguments;
  }

  @Override
  public void close() {
    database.close();
    client.halt();
  }
}
