package io.rondo.benchmarks.interfaces;

import static io.rondo.benchmarks.interfaces.Stage.curl;
import static io.rondo.benchmarks.interfaces.Stage.psql;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import io.rondo.bloom.Document;
import io.rondo.bloom.Query;
import io.rondo.bloom.SearchIndex;
import io.rondo.chord.Chord;
import io.rondo.core.BlobId;
import io.rondo.core.Bucket;
import io.rondo.core.Group;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.Page;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Secret;
import io.rondo.pki.CaBuilder;
import io.rondo.pki.CertificateAuthority;
import io.rondo.pki.Pem;
import io.rondo.pki.Request;
import io.rondo.sns.foaf.FoafProfile;
import io.rondo.vdb.Session;
import io.rondo.vdb.Statement;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs whose input grows with a scale. Java has the data in memory, and the others in files. */
final class BulkJobs {
  private static final int BATCH = 5000;
  private static final int AT_ONCE = 64;
  private static final String VALUE = "v".repeat(100);

  private final Stage stage;
  private final int scale;
  private final Random random;
  private final List<String> texts;

  private BulkJobs(Stage stage, int scale) {
    this.stage = stage;
    this.scale = scale;
    random = new Random(scale);
    List<String> words = Stream.generate(this::word).limit(20_000).toList();
    texts =
        Stream.generate(() -> random.ints(10, 0, words.size()).mapToObj(words::get))
            .map(line -> line.collect(joining(" ")))
            .limit(10_000L * scale)
            .toList();
  }

  /** Writes the inputs, over those of any other scale, and returns the jobs that read them. */
  static List<Job> on(Stage stage, int scale) throws IOException {
    BulkJobs jobs = new BulkJobs(stage, scale);
    return Stream.of(
            jobs.rows(), jobs.calls(), jobs.files(), jobs.search(), jobs.sql(), jobs.others())
        .flatMap(List::stream)
        .toList();
  }

  private String word() {
    return random
        .ints(random.nextInt(3, 10), 'a', 'z' + 1)
        .mapToObj(Character::toString)
        .collect(joining());
  }

  private Job job(String label, int size, Object expected) {
    return stage.job(String.format(Locale.ROOT, label, size), expected);
  }

  private Path write(String file, String head, int count, IntFunction<String> line)
      throws IOException {
    return Files.writeString(
        stage.folder.resolve(file),
        IntStream.range(0, count).mapToObj(line).collect(joining("\n", head, "\n")));
  }

  private static List<List<Integer>> batches(int count, int size) {
    return Lists.partition(IntStream.range(0, count).boxed().toList(), size);
  }

  /** Makes {@code count} calls, {@code width} at a time, and counts those that give true. */
  private static long calls(int count, int width, IntFunction<CompletableFuture<Boolean>> call) {
    return Futures.map(IntStream.range(0, count).boxed().toList(), width, call::apply)
        .join()
        .stream()
        .filter(good -> good)
        .count();
  }

  private List<Job> rows() throws IOException {
    int count = texts.size();
    write("pairs.csv", "", count, i -> "row" + i + "," + texts.get(i));
    return List.of(
        job("load %,d rows", count, "(Stored )?" + count + ".*")
            .java(
                name -> {
                  for (List<Integer> batch : batches(count, BATCH)) {
                    stage
                        .bucket(name)
                        .putAll(batch.stream().collect(toMap(i -> "row" + i, texts::get)))
                        .join();
                  }
                  return count;
                })
            .command("rondo load pairs.csv --bucket $NAME"),
        job("dump %,d rows", count, count)
            .java(
                name -> {
                  Page<?> page = stage.bucket(name).scan("row").join();
                  int rows = page.items().size();
                  for (; page.hasNext(); rows += page.items().size()) {
                    page = page.next().join();
                  }
                  return rows;
                })
            .command("rondo dump --prefix row --bucket $NAME | wc -l"));
  }

  private List<Job> calls() throws IOException {
    List<Job> jobs = new ArrayList<>();
    for (int width : List.of(1, AT_ONCE)) {
      int count = (width == 1 ? 100 : 1000) * scale;
      String how = width == 1 ? "one by one" : width + " at once";
      String urls = "-Z --parallel-max %d \"$URL/kv/$NAME/k[1-%d]\"".formatted(width, count);
      jobs.add(
          job("%,d puts, " + how, count, count)
              .java(
                  name ->
                      calls(
                          count,
                          width,
                          i -> stage.bucket(name).put("k" + i, VALUE).thenApply(done -> true)))
              .http(
                  curl("-X PUT -d " + VALUE + " -w '%{http_code}\\n' " + urls + " | grep -c 204")));
      jobs.add(
          job("%,d gets, " + how, count, count)
              .java(
                  name ->
                      calls(
                          count,
                          width,
                          i ->
                              stage
                                  .bucket(name)
                                  .get("k" + i)
                                  .thenApply(Optional.of(VALUE)::equals)))
              .http(curl(urls + " | grep -oF " + VALUE + " | wc -l")));
    }
    int changes = 100 * scale;
    for (int i = 1; i <= changes; i++) {
      Files.writeString(stage.folder.resolve("change" + i), "hello " + i);
    }
    String puts = curl("-T 'change[1-%d]' $URL/kv/$NAME/w".formatted(changes));
    String watcher = " | { read; %s & grep -c -m %d hello; }".formatted(puts, changes);
    jobs.add(
        job("watch %,d changes", changes, changes)
            .java(name -> watch(stage.bucket(name), changes))
            .service("rondo watch w --bucket $NAME" + watcher)
            .httpStream(curl("-N $URL/watch/$NAME/w") + watcher));
    return jobs;
  }

  @SuppressWarnings("try") // The watch works for as long as it is open.
  private static long watch(Bucket<String> bucket, int changes) throws InterruptedException {
    CountDownLatch unseen = new CountDownLatch(changes);
    try (Registration watch = bucket.watch("w", change -> unseen.countDown()).join()) {
      calls(changes, 1, i -> bucket.put("w", "hello " + i).thenApply(done -> true));
      return unseen.await(10, TimeUnit.SECONDS) ? changes : changes - unseen.getCount();
    }
  }

  private List<Job> files() throws IOException {
    byte[] value = new byte[Math.min(800_000 * scale, Bucket.MAX_VALUE_BYTES)];
    byte[] blob = new byte[10_000_000 * scale];
    random.nextBytes(value);
    random.nextBytes(blob);
    Files.write(stage.folder.resolve("value"), value);
    Path file = Files.write(stage.folder.resolve("blob"), blob);
    Map<String, BlobId> ids = new HashMap<>();
    return List.of(
        job("put a value of %,d kB", value.length / 1000, "")
            .java(
                name ->
                    stage
                        .client
                        .bucket(name, byte[].class)
                        .put("v", value)
                        .thenApply(done -> "")
                        .join())
            .command("rondo put v --file value --bucket $NAME")
            .http(curl("-T value $URL/kv/$NAME/v")),
        job("get a value of %,d kB", value.length / 1000, true)
            .java(
                name ->
                    Arrays.equals(
                        value,
                        stage.client.bucket(name, byte[].class).get("v").join().orElseThrow()))
            .command("rondo get v --bucket $NAME | cmp - value && echo true")
            .http(curl("$URL/kv/$NAME/v | cmp - value && echo true")),
        job("blob put, %,d MB", blob.length / 1_000_000, Job.ID)
            .java(
                name ->
                    ids.computeIfAbsent(
                        name, bucket -> stage.client.blobs(bucket).put(file).join()))
            .command("rondo blob put blob --bucket $NAME | tee id"),
        job("blob get, %,d MB", blob.length / 1_000_000, true)
            .java(
                name ->
                    stage
                        .client
                        .blobs(name)
                        .get(requireNonNull(ids.get(name)), OutputStream.nullOutputStream())
                        .join())
            .command("rondo blob get $(cat id) --bucket $NAME | cmp - blob && echo true"));
  }

  private List<Job> search() throws IOException {
    int count = 2000 * scale;
    write("titles.txt", "", count, texts::get);
    long matches = texts.stream().limit(count).filter(text -> text.contains("ab")).count();
    return List.of(
        job("search add, %,d lines", count, "(.*: )?" + count + ".*")
            .java(
                name -> {
                  SearchIndex.open(stage.client, name)
                      .addAll(
                          stage.client.identity(),
                          IntStream.range(0, count)
                              .mapToObj(i -> new Document("" + i, texts.get(i)))
                              .toList())
                      .join();
                  return count;
                })
            .command("rondo search add titles.txt --index $NAME"),
        job("search find, all hits in %,d lines", count, matches)
            .java(name -> SearchIndex.open(stage.client, name).stream(Query.of("ab")).count())
            .command("rondo search find ab --all --index $NAME | wc -l"));
  }

  private List<Job> sql() throws IOException {
    int count = texts.size();
    int statements = 50 * scale;
    write("table.csv", "id,body\n", count, i -> i + "," + texts.get(i));
    IntFunction<String> insert =
        i -> "INSERT INTO $NAME VALUES (%d, '%s');".formatted(~i, texts.get(i));
    write("script.sql", "", statements, insert);
    String script = "sed s/.NAME/$NAME/ script.sql | ";
    String create = "CREATE TABLE $NAME(id INT PRIMARY KEY, body TEXT)";
    return List.of(
        stage
            .job("SQL create table", "0|CREATE TABLE")
            .java(name -> stage.sql(create.replace("$NAME", name)))
            .command("rondo sql --db shop -c \"" + create + "\"")
            .psql(psql("-c \"" + create + "\"")),
        job("SQL import, %,d rows", count, "(\\w+ )?" + count + ".*")
            .java(name -> insertAll(name, count))
            .command("rondo sql import --db shop $NAME table.csv")
            .psql(psql("-c \"\\copy $NAME from table.csv csv header\"")),
        job("SQL export, %,d rows", count, count)
            .java(name -> stage.sql("SELECT * FROM " + name))
            .command("rondo sql --db shop --csv -c \"SELECT * FROM $NAME\" | tail -n +2 | wc -l")
            .psql(psql("-c \"\\copy $NAME to stdout csv\" | wc -l")),
        job("SQL script, %,d inserts", statements, statements)
            .java(
                name ->
                    IntStream.range(0, statements)
                        .mapToLong(i -> stage.sql(insert.apply(i).replace("$NAME", name)))
                        .sum())
            .command(script + "rondo sql --db shop | grep -c 'INSERT 1'")
            .psql(script + psql("| grep -c 'INSERT 0 1'")));
  }

  private int insertAll(String table, int count) {
    try (Session session = stage.database.session()) {
      Statement insert = session.prepare("INSERT INTO " + table + " VALUES (?, ?)");
      for (List<Integer> batch : batches(count, BATCH)) {
        insert.executeBatch(Lists.transform(batch, i -> new @Nullable Object[] {i, texts.get(i)}));
      }
    }
    return count;
  }

  private List<Job> others() throws IOException {
    int lines = texts.size();
    write("chat.txt", "", lines, i -> i == lines - 1 ? "end" : texts.get(i));
    int people = 1000 * scale;
    Path foaf =
        write(
            "foaf.ttl",
            "@prefix f: <http://xmlns.com/foaf/0.1/> .\n<#me> a f:Person; f:name \"Aiko\" .\n",
            people,
            i -> "<#me> f:knows [ f:name \"%s\" ] .".formatted(texts.get(i)));
    int issued = 30 * scale;
    CertificateAuthority ca =
        CertificateAuthority.at(Files.createTempDirectory(stage.folder, "ca")).createRoot("CA");
    PublicKey key = CaBuilder.newKeys().getPublic();
    write(
        "issued.pem",
        Pem.encode(ca.root()),
        issued,
        i -> Pem.encode(ca.issue(Request.of("host" + i, key))));
    return List.of(
        job("group of one, %,d lines", lines, "(msg \\S+ )?end")
            .java(name -> chat(lines))
            .service(
                "RONDO_JOIN= rondo group chat --listen 127.0.0.1:0 --in-memory --home group-$NAME < chat.txt"),
        job(
                "pki publish, %,d certificates",
                issued, "published certificates=" + (issued + 1) + " .*")
            .command("rondo pki publish issued.pem"),
        job("sns foaf, %,d people", people, people)
            .java(name -> FoafProfile.read(foaf).knows().size())
            .command("rondo sns foaf foaf.ttl | tail -n +2 | wc -l"),
        job("sim lookups, %,d nodes", 1000 * scale, "failed +0")
            .command("rondo sim lookups --nodes %d | grep failed".formatted(1000 * scale)));
  }

  private String chat(int lines) {
    try (Node alone =
        Node.builder(Network.withSecret(Secret.generate()), Chord.routing()).start()) {
      CompletableFuture<String> last = new CompletableFuture<>();
      Group<String> chat = alone.group("chat", String.class);
      chat.join(
              (sender, text) -> {
                if (text.equals("end")) {
                  last.complete(text);
                }
              })
          .join();
      calls(
          lines,
          BATCH,
          i -> chat.send(i == lines - 1 ? "end" : texts.get(i)).thenApply(sent -> true));
      return last.join();
    }
  }
}
