package io.rondo.benchmarks.sql;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.benchmarks.harness.Figures;
import io.rondo.benchmarks.harness.Line;
import io.rondo.benchmarks.harness.Pace;
import io.rondo.benchmarks.sql.Engine.Client;
import io.rondo.core.Bucket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** One contender's rows. Every answer is checked. */
@Command(name = "trial")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class SqlTrial implements Callable<Integer> {
  private static final int ROWS = 200_000;
  private static final int GROUPS = 200;
  private static final int GROUP_ROWS = ROWS / GROUPS;
  private static final int THREADS = 16;
  private static final int LOAD_ROWS = 100;
  private static final int WARMUP_PASSES = 4;
  private static final List<String> KEYS =
      IntStream.range(0, 1000).mapToObj(id -> "account " + id).toList();

  /** A row in milliseconds is of one thread. */
  private record Row(String label, int threads, Consumer<Client> call) {
    Line line() {
      return label.endsWith(", ms") ? Line.cost(label, 1) : Line.rate(label);
    }
  }

  @Parameters(index = "0")
  Path results;

  @Parameters(index = "1")
  String contender;

  @Mixin SqlSuite.Options options;

  private final AtomicInteger inserted = new AtomicInteger();
  private final AtomicInteger floor = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Figures figures = new Figures();

  public static void main(String[] args) {
    System.exit(new CommandLine(new SqlTrial()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Path scratch = results.resolveSibling("data");
    Pace pace = options.pace;
    try (Engine engine =
        contender.equals("ignite")
            ? new IgniteEngine(scratch)
            : new RondoEngine(contender.equals("rondo") ? null : scratch)) {
      List<Client> clients =
          IntStream.range(0, THREADS).mapToObj(i -> engine.client(i % Members.COUNT)).toList();
      load(engine, clients);
      List<Row> rows = rows();
      if (engine instanceof RondoEngine rondo) {
        Bucket<String> bucket = filled(rondo.members.nodes.get(0).bucket("rows", String.class));
        rows.add(new Row("1,000 store gets, all at once, ms", 1, unused -> getAtOnce(bucket)));
        if (!options.noExtras) {
          rows.add(new Row("1,000 store gets, one by one, ms", 1, unused -> getInTurn(bucket)));
        }
      }
      rows.removeIf(row -> !options.rows.matcher(row.label()).find());
      // Each row undoes some of what was compiled for the others, until all have been seen.
      Duration turn = pace.warmup().dividedBy((long) WARMUP_PASSES * Math.max(1, rows.size()));
      for (int pass = 0; pass < WARMUP_PASSES; pass++) {
        for (Row row : rows) {
          pace.profile(contender + "-warmup", () -> rate(clients, row, turn));
        }
      }
      for (Row row : rows) {
        pace.profile(
            contender + "-" + rows.indexOf(row),
            () -> {
              for (int round = 0; round < pace.rounds(); round++) {
                double rate = rate(clients, row, pace.round());
                figures.add(contender, row.line(), row.line().moreIsBetter() ? rate : 1000 / rate);
              }
            });
      }
      checkState(
          number(clients.get(1).run("select count(*) from events").get(0), 0) == inserted.get(),
          "inserts were lost");
      if (engine instanceof RondoEngine rondo && !options.noExtras) {
        Pgbench.measure(rondo, pace, (line, rate) -> figures.add(contender, line, rate));
      }
    }
    figures.save(results);
    return 0;
  }

  private void load(Engine engine, List<Client> clients) {
    for (String table : List.of("accounts", "events")) {
      clients
          .get(0)
          .run(
              "create table "
                  + table
                  + "(id int primary key, grp int, amount int, name varchar)"
                  + engine.tableOptions());
    }
    String insert =
        "insert into accounts values (?, ?, ?, ?)" + ", (?, ?, ?, ?)".repeat(LOAD_ROWS - 1);
    for (int from = 0; from < ROWS; from += LOAD_ROWS) {
      clients
          .get(0)
          .run(
              insert,
              IntStream.range(from, from + LOAD_ROWS)
                  .boxed()
                  .flatMap(id -> Stream.of(rowOf(id)))
                  .toArray());
    }
    clients.get(0).run("create index by_amount on accounts(amount)");
  }

  /** Each group has each amount below 1,000 once, and each amount is in each group. */
  private static Object[] rowOf(int id) {
    return new Object[] {id, id % GROUPS, id / GROUPS, "account " + id};
  }

  private List<Row> rows() {
    return Lists.newArrayList(
        new Row("point SELECT/s, 1 thread", 1, SqlTrial::select),
        new Row("point SELECT/s, 16 threads", THREADS, SqlTrial::select),
        new Row("INSERT/s, 1 thread", 1, this::insert),
        new Row("INSERT/s, 16 threads", THREADS, this::insert),
        new Row("GROUP BY, ms", 1, this::group),
        new Row("1,000 rows by an indexed predicate, ms", 1, this::range));
  }

  private static void select(Client client) {
    int id = ThreadLocalRandom.current().nextInt(ROWS);
    checkState(
        client
            .run("select id, grp, amount, name from accounts where id = ?", id)
            .equals(List.of(List.of(rowOf(id)))));
  }

  private void insert(Client client) {
    List<? extends List<?>> count =
        client.run("insert into events values (?, ?, ?, ?)", rowOf(inserted.getAndIncrement()));
    checkState(number(count.get(0), 0) == 1);
  }

  /** The parameter is new each time and excludes nothing, so that no cached result can answer. */
  private void group(Client client) {
    List<? extends List<?>> groups =
        client.run(
            "select grp, count(*), sum(amount) from accounts where amount <> ? group by grp",
            floor.decrementAndGet());
    checkState(groups.size() == GROUPS);
    for (List<?> group : groups) {
      checkState(
          number(group, 1) == GROUP_ROWS && number(group, 2) == GROUP_ROWS * (GROUP_ROWS - 1) / 2);
    }
  }

  private void range(Client client) {
    int span = 1000 / GROUPS;
    int from = ThreadLocalRandom.current().nextInt(GROUP_ROWS - span);
    List<? extends List<?>> rows =
        client.run(
            "select id, grp, amount, name from accounts where amount >= ? and amount < ? and grp <> ?",
            from,
            from + span,
            floor.decrementAndGet());
    checkState(rows.size() == 1000);
    rows.forEach(
        row ->
            checkState(
                number(row, 0) / GROUPS == number(row, 2)
                    && number(row, 2) >= from
                    && number(row, 2) < from + span));
  }

  private static Bucket<String> filled(Bucket<String> bucket) {
    bucket.putAll(Maps.toMap(KEYS, key -> key)).join();
    return bucket;
  }

  private static void getInTurn(Bucket<String> bucket) {
    KEYS.forEach(key -> checkState(bucket.get(key).join().orElseThrow().equals(key)));
  }

  private static void getAtOnce(Bucket<String> bucket) {
    checkState(
        KEYS.stream().map(bucket::get).toList().stream()
            .map(get -> get.join().orElseThrow())
            .toList()
            .equals(KEYS));
  }

  private static long number(List<?> row, int column) {
    return ((Number) row.get(column)).longValue();
  }

  @CanIgnoreReturnValue
  private double rate(List<Client> clients, Row row, Duration length) throws Exception {
    long began = System.nanoTime();
    List<Callable<Long>> loops = new ArrayList<>();
    for (int i = 0; i < row.threads(); i++) {
      // A lone thread asks each member in turn, so that it matters not who leads which range.
      List<Client> own =
          row.threads() == 1 ? clients.subList(0, Members.COUNT) : List.of(clients.get(i));
      loops.add(
          () -> {
            long done = 0;
            do {
              row.call().accept(own.get((int) (done++ % own.size())));
            } while (System.nanoTime() - began < length.toNanos());
            return done;
          });
    }
    long done = 0;
    for (Future<Long> count : threads.invokeAll(loops)) {
      done += count.get();
    }
    return done * 1e9 / (System.nanoTime() - began);
  }
}
