package io.rondo.benchmarks.interfaces;

import static io.rondo.benchmarks.interfaces.Stage.curl;
import static io.rondo.benchmarks.interfaces.Stage.psql;

import io.rondo.core.agreement.Atomics;
import java.time.Duration;
import java.util.List;

/** Jobs of one call each, where a command's start is nearly all of its time. */
final class SmallJobs {
  private SmallJobs() {}

  static List<Job> on(Stage stage) {
    stage.sql("CREATE TABLE notes(name TEXT PRIMARY KEY, body TEXT)");
    Atomics atomics = stage.client.agreements().atomics("jobs").join();
    String insert = "INSERT INTO notes VALUES ('$NAME', 'hello')";
    String select = "SELECT name FROM notes WHERE name = '$NAME' AND body = 'hello'";
    return List.of(
        stage
            .job("put", "")
            .java(name -> stage.bucket(name).put("k", "hello").thenApply(done -> "").join())
            .command("rondo put k hello --bucket $NAME")
            .http(curl("-X PUT -d hello $URL/kv/$NAME/k")),
        stage
            .job("get", "hello")
            .java(name -> stage.bucket(name).get("k").join().orElseThrow())
            .command("rondo get k --bucket $NAME")
            .http(curl("$URL/kv/$NAME/k")),
        stage
            .job("status", "(?s).*\\bhealthy.*")
            .command("rondo status --wait-healthy")
            .http(curl("$URL/ring")),
        stage
            .job("atomic increment", 1)
            .java(name -> atomics.increment(name, 1).join())
            .command("rondo atomic increment jobs $NAME"),
        stage
            .job("lock and release", true)
            .java(
                name ->
                    atomics
                        .tryLock("lock", Duration.ofSeconds(10))
                        .thenCompose(lease -> lease.orElseThrow().release())
                        .join())
            .command("rondo lock jobs lock -- echo true"),
        stage
            .job("SQL insert", "(INSERT (0 )?)?1")
            .java(name -> stage.sql(insert.replace("$NAME", name)))
            .command("rondo sql --db shop -c \"" + insert + "\"")
            .psql(psql("-c \"" + insert + "\"")),
        stage
            .job("SQL select", 1)
            .java(name -> stage.sql(select.replace("$NAME", name)))
            .command("rondo sql --db shop --csv -c \"" + select + "\" | grep -c $NAME")
            .psql(psql("-c \"" + select + "\" | grep -c $NAME")),
        stage.job("pki issue", "(?s).*pem.*").command("rondo pki issue $NAME && ls $NAME.pem"),
        stage.job("pki verify", "good").command("rondo pki verify $NAME.pem"),
        stage.job("pki revoke", "revoked .*").command("rondo pki revoke $NAME"),
        stage
            .job("trust endorse", "(?s).*")
            .command("rondo trust endorse " + stage.client.id() + " --web $NAME"),
        stage
            .job("trust scores", "(?s).*" + stage.client.id() + ".*")
            .command("rondo trust scores --web $NAME"),
        stage
            .job("sns found", ".+")
            .command("rondo sns found Club --name Aiko --home $NAME --secret-file home/secret"),
        stage.job("sns invite", ".+").command("rondo sns invite --home $NAME"),
        stage.job("sns serve, until ready", "ready .*").service("rondo sns serve --home $NAME"),
        stage
            .job("proxy, until ready", "ready .*")
            .service("rondo proxy --http 127.0.0.1:0 --socks 127.0.0.1:0"),
        stage
            .job("node, until ready", "ready \\S+ id=" + Job.ID + ".*")
            .service("RONDO_JOIN= rondo node --listen 127.0.0.1:0 --home node-$NAME"));
  }
}
