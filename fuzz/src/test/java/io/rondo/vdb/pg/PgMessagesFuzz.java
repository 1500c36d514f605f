package io.rondo.vdb.pg;

import static io.rondo.fuzz.Inputs.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Ints;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Stubs;
import io.rondo.fuzz.Target;
import io.rondo.vdb.Column;
import io.rondo.vdb.Database;
import io.rondo.vdb.Session;
import io.rondo.vdb.SqlException;
import io.rondo.vdb.Statement;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * All that a client sends, before and after it signs in, to a database that takes any statement.
 * Replies are whole messages, none is an internal error, and nobody signs in without the password.
 */
public final class PgMessagesFuzz implements Target {
  private static final int STRANGER = 0;
  private static final int SIGNED_IN = 1;
  private static final int CATALOG_QUERY = 2;
  private static final Pattern FOR_CATALOG = Pattern.compile("(?i)pg_|version\\(|current_database");
  private static final List<Column> COLUMNS =
      List.of(new Column("n", JDBCType.INTEGER, "INTEGER", 0, 0, true), Rows.textColumn("t"));

  private final Database database = Stubs.of(Database.class, Map.of("name", none -> "shop"));
  private final Session session =
      Stubs.of(
          Session.class,
          Map.of(
              "prepare", sql -> statement((String) sql[0]),
              "execute", sql -> statement((String) sql[0]).execute(),
              "inTransaction", none -> true));
  private final PgServer server;

  public PgMessagesFuzz() throws IOException {
    // Only its settings are wanted.
    server =
        PgServer.builder(database, "password".toCharArray())
            .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .start();
    server.close();
  }

  private static Statement statement(String sql) {
    List<Column> columns = sql.contains("SELECT") ? COLUMNS : List.of();
    return Stubs.of(
        Statement.class,
        Map.of(
            "command", none -> "SELECT",
            "parameters", none -> sql.contains("$") ? COLUMNS : List.of(),
            "columns", none -> columns,
            "execute",
                values ->
                    new Rows("SELECT", columns, Collections.nCopies(2, List.of(1, "a,\"\n")))));
  }

  private static byte[] message(String type, Object... fields) {
    byte[] body = Inputs.of(fields);
    return Inputs.of(type, Ints.toByteArray(Integer.BYTES + body.length), body);
  }

  @Override
  public List<byte[]> seeds() {
    String first = "n,,n=,r=nonce";
    List<byte[]> seeds = new ArrayList<>();
    seeds.add(Inputs.of(STRANGER, message("", Ints.toByteArray(80877102), new byte[8])));
    seeds.add(
        Inputs.of(
            STRANGER,
            message("", Ints.toByteArray(80877103)),
            message("", 0, 3, 0, 0, "user\0rondo\0database\0shop\0_pq_.x\0y\0\0"),
            message("p", "SCRAM-SHA-256\0", Ints.toByteArray(first.length()), first),
            message("p", "c=biws,r=nonce,p=" + "A".repeat(43) + "=")));
    seeds.add(
        Inputs.of(
            SIGNED_IN,
            message("P", "s\0SELECT $1, $2\0", 0, 1, Ints.toByteArray(23)),
            message("D", "Ss\0"),
            message(
                "B", "p\0s\0", 0, 2, 0, 1, 0, 0, 0, 2, 0, 0, 0, 4, "1234", 0, 0, 0, 1, "x", 0, 1, 0,
                1),
            message("D", "Pp\0"),
            message("E", "p\0", 0, 0, 0, 1),
            message("C", "Pp\0"),
            message("H"),
            message("S"),
            message("X")));
    for (String sql :
        List.of(
            "begin isolation level serializable, read only; savepoint a; rollback to a; commit",
            "set time zone 'utc'; set application_name = 'a''b'; show all; reset all; discard all",
            "set session characteristics as transaction read write; show datestyle; deallocate x",
            "truncate a, b; create table t (n int) with (fillfactor=9); delete from t returning n",
            "copy (SELECT $$;$$ /* /* */ */) to stdout with (format csv, header, delimiter e'\\t') -- c")) {
      seeds.add(Inputs.of(SIGNED_IN, message("Q", sql, 0)));
    }
    seeds.add(
        Inputs.of(
            SIGNED_IN,
            message("Q", "copy t (n, t) from stdin\0"),
            message("d", "1\t\\x41\\N\r\n2"),
            message("d", "\t\\N\n\\.\n"),
            message("c")));
    seeds.add(
        Inputs.of(
            SIGNED_IN,
            message("Q", "copy t from stdin csv null as 'x'\0"),
            message("d", "1,\"a\n\"\"\"\n"),
            message("f", "no\0")));
    seeds.add(
        Inputs.of(
            CATALOG_QUERY,
            "select pg_get_userbyid(c.relowner), \"a\" from pg_catalog.pg_class c where c.oid = '7'::regclass /* 'x' */"));
    return seeds;
  }

  @Override
  public void accept(byte[] input) {
    InputStream in = new ByteArrayInputStream(Inputs.rest(input));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    String text = new String(Inputs.rest(input), ISO_8859_1);
    switch (Inputs.choice(input, 3)) {
      case STRANGER -> {
        new Connection(server, socketOf(in, out), 1).serve();
        check(!out.toString(ISO_8859_1).contains("R\0\0\0\b\0\0\0\0"), "a stranger stays out");
      }
      case SIGNED_IN -> {
        // Such a query would be run by H2, which is not under test.
        if (!FOR_CATALOG.matcher(text).find()) {
          converse(new Wire(in, out));
          checkReplies(ByteBuffer.wrap(out.toByteArray()));
        }
      }
      default -> check(CatalogDialect.respell(text) != null, "any text can be respelled");
    }
  }

  private void converse(Wire wire) {
    try {
      new Backend(
              wire, new Conversation(wire, session, new Settings(wire, Map.of()), server.catalog))
          .run();
    } catch (SqlException | UncheckedIOException expected) {
      // The connection ends.
    }
  }

  private static void checkReplies(ByteBuffer replies) {
    while (replies.hasRemaining()) {
      byte type = replies.get();
      byte[] body = new byte[replies.getInt() - Integer.BYTES];
      replies.get(body);
      String text = new String(body, ISO_8859_1);
      check(type != 'E' || !text.startsWith("SERROR\0VERROR\0CXX000"), "this is no fault: " + text);
    }
  }

  private static Socket socketOf(InputStream in, OutputStream out) {
    return new Socket() {
      @Override
      public InputStream getInputStream() {
        return in;
      }

      @Override
      public OutputStream getOutputStream() {
        return out;
      }

      @Override
      public void setTcpNoDelay(boolean on) {}

      @Override
      public void setKeepAlive(boolean on) {}
    };
  }
}
