package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What an operator does with a database: restoring it, and keeping strangers out. */
@Timeout(180)
final class SqlOperationTest {
  @TempDir Path scratch;

  private static String[] sql(String statements, String... more) {
    return Stream.concat(
            Stream.of("sql", "--db", "shop", "--csv", "-c", statements), Stream.of(more))
        .toArray(String[]::new);
  }

  @Test
  void databaseComesBackFromABackupTakenDuringTransfers() {
    String backup = scratch.resolve("backup").toString();
    try (User old = new User(scratch.resolve("old"))) {
      old.node("127.0.0.1:0").ready();
      old.ok(
          sql(
              """
              create table towns(id int generated always as identity primary key, name text unique);
              create table log(line text);
              create table savings as select 1000 balance;
              create table cash as select 0 balance;
              insert into towns(name) select 'town ' || x from system_range(1, 500) r(x);
              insert into log values ('backed up')\
              """,
              "--create"));
      String transfer =
          "begin; update savings set balance = balance - 1; update cash set balance = balance + 1; commit;";
      old.ok(sql(transfer));
      old.ok("sql", "--db", "Other", "--create", "-c", "create table t as select 7 n");
      CompletableFuture<String> copying =
          CompletableFuture.supplyAsync(() -> old.ok("backup", backup));
      while (!copying.isDone()) {
        old.ok(sql(transfer.repeat(20)));
      }
      copying.join();
      old.ok(sql("insert into log values ('too late')"));
    }
    try (User fresh = new User(scratch.resolve("fresh"))) {
      assertThat(fresh.run("restore", backup).err()).contains("rondo sql restore");
      fresh.node("127.0.0.1:0").ready();
      assertThat(fresh.fails(2, "sql", "recover", "--db", "shop")).contains("rondo sql restore");
      assertThat(fresh.fails(2, "sql", "restore", "--db", "shoe", backup)).contains("no file");
      fresh.ok("sql", "restore", "--db", "shop", backup);
      assertThat(fresh.fails(2, "sql", "restore", "--db", "shop", backup)).contains("another name");
      assertThat(fresh.ok("sql", "recover", "--db", "shop")).contains("Every range");
      assertThat(fresh.run("sql", "recover", "--db", "Other", "--salvage").err())
          .contains("in part");
      assertThat(fresh.ok("sql", "--db", "Other", "--csv", "-c", "table t")).isEqualTo("n\n7\n");

      assertThat(
              fresh.ok(
                  sql(
                      "select s.balance + c.balance total, c.balance > 0 moved from savings s, cash c")))
          .isEqualTo("total,moved\n1000,true\n");
      fresh.ok(sql("insert into towns(name) values ('new'); insert into log values ('restored')"));
      assertThat(fresh.ok(sql("select count(distinct id) n from towns"))).isEqualTo("n\n501\n");
      assertThat(fresh.ok(sql("select * from log order by 1")))
          .isEqualTo("line\nbacked up\nrestored\n");
      assertThat(fresh.fails(2, sql("insert into towns(name) values ('town 7')")))
          .contains("23505");

      fresh.ok("sql", "drop", "--db", "shop");
      fresh.ok("sql", "restore", "--db", "shop", backup);
      assertThat(fresh.ok(sql("table log"))).isEqualTo("line\nbacked up\n");
    }
  }

  @Test
  void openNetworkHasDatabasesOnlyForThoseInTheFile() throws IOException {
    try (User user = new User(scratch.resolve("home"))) {
      String address = User.freeAddress();
      User.Running first = user.node(address, "--open", "commons");
      String id = first.ready().get(2).replace("id=", "");
      assertThat(user.fails(2, sql("select 1"))).contains("--sql-admit");
      first.stop();

      String saved = "\uFEFF# ours\r\nMEMBER\t" + id.toUpperCase(Locale.ROOT) + " # first\r\n\r\n";
      Path file = Files.writeString(scratch.resolve("admit"), saved + user.ok("sql", "id"));
      user.node(address, "--sql-admit", file.toString()).ready();
      user.ok(sql("create table t as select 7 n", "--create", "--sql-admit", file.toString()));
      assertThat(user.ok(sql("select * from t", "--sql-admit", file.toString())))
          .isEqualTo("n\n7\n");

      Files.writeString(file, saved + user.ok("sql", "id", "--as", "other"));
      assertThat(
              user.fails(
                  3, sql("select * from t", "--sql-admit", file.toString(), "--as", "other")))
          .contains("28000", "rondo sql id");
      Files.writeString(file, saved + "client 12");
      assertThat(user.fails(2, sql("select 1", "--sql-admit", file.toString()))).contains("line 4");
    }
  }
}
