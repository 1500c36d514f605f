package io.rondo.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rondo.chord.Chord;
import io.rondo.core.Bucket;
import io.rondo.core.Network;
import io.rondo.core.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
final class LoadDumpTest {
  private static final Map<String, String> TOWNS = Map.of("tomo", "Saitama", "zoë", "Köln");
  private static final AtomicInteger BUCKETS = new AtomicInteger();

  @TempDir static Path scratch;
  private static Node member;
  private static User user;
  private final String bucket = "b" + BUCKETS.incrementAndGet();

  @BeforeAll
  static void startMember() {
    member = Node.builder(Network.open("test"), Chord.routing()).start();
    user = new User(scratch.resolve("home"));
    user.ok("ring", "--open", "test", "--join", member.address());
  }

  @AfterAll
  static void stopMember() {
    member.halt();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tomo,Saitama\nzoë,Köln",
        "\uFEFF\"tomo\",\"Saitama\"\r\n\"zoë\",\"Köln\"\r\n",
        "tomo,Saitama\rzoë,Köln\r",
        "\n;\ntomo;Saitama;;\n  \n\nzoë;Köln;;\n;;;\n",
        "tomo\tSaitama\nzoë\tKöln\n",
        "sep=|\r\ntomo|Saitama\r\nzoë|Köln\r\n"
      })
  void filesAreReadAsPeopleSaveThem(String file) {
    assertThat(load(file).out()).startsWith("Stored 2 rows");
    assertThat(stored()).isEqualTo(TOWNS);
  }

  @Test
  void headerIsSkippedOnlyWhenTold() {
    String file = "key,value\ntomo,Saitama\nzoë,Köln\n";
    assertThat(load(file, "--header").out()).contains("2 rows", "header skipped");
    assertThat(stored()).isEqualTo(TOWNS);
    assertThat(load(file).err()).contains("Line 1", "--header");
    assertThat(stored()).containsEntry("key", "value");
    assertThat(load("Towns,\n" + file, "--header").err()).contains("line 1", "title");
  }

  @Test
  void aTitleAboveTheRowsIsPointedOut() {
    assertThat(load("Towns,\n,\ntomo,Saitama\n").err()).contains("Line 1", "'Towns'", "title");
    assertThat(load("nao,\ntomo,Saitama\nzoë,\n").err()).isEmpty();
  }

  @Test
  void headerSaysWhichColumnsToStore() {
    assertThat(load("Town,Key\n1,a\n", "--header").err()).contains("name them key and value");
    assertThat(load("n,value,key\n1,a,b,c\n", "--header").err()).contains("line 2", "3 columns");
    assertThat(load("n;Value;Key\n1;Saitama;tomo\n2;Köln;zoë\n", "--header").err())
        .contains("Only the columns key and value");
    assertThat(stored()).isEqualTo(TOWNS);
  }

  @Test
  void ambiguousDelimiterIsAskedFor() throws IOException {
    assertThat(load("a;1,5\nb;2,5\n").err()).contains("comma or at the semicolon", "--delimiter");
    assertThat(stored()).isEmpty();
    load("a;1,5\n", "--delimiter", "semicolon");
    load("b;2,5\nc;3\n");
    user.ok(
        "load",
        Files.writeString(scratch.resolve("x.tsv"), "d\t4,5\n").toString(),
        "--bucket",
        bucket);
    assertThat(stored()).isEqualTo(Map.of("a", "1,5", "b", "2,5", "c", "3", "d", "4,5"));
  }

  static Stream<Arguments> badRows() {
    return Stream.of(
        arguments("lonely", "1 column"),
        arguments("a,b,c", "3 columns"),
        arguments(",value", "key is empty"),
        arguments("a,\"open\nb,c", "quote"),
        arguments("a,\"closed\" early", "quote"),
        arguments("a,\"" + "x".repeat(21_000_000), "quote"),
        arguments("a,?,rondo:base64", "Base64"),
        arguments("k".repeat(8193) + ",v", "8192"),
        arguments("k," + "v".repeat(Bucket.MAX_VALUE_BYTES + 1), "limit"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("badRows")
  void badRowIsNamedAndNothingIsStored(String row, String cause) {
    User.Result result = load("good,\"two\r\nlines\"\r\n\r\n" + "k,v\n".repeat(5000) + row + "\n");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("line 5004:", cause, "Nothing was stored");
    assertThat(stored()).isEmpty();
  }

  @Test
  void otherEncodingsMustBeNamed() {
    String file = "tomo,Saitama\nzoë,Köln\n";
    assertThat(load(file.getBytes(ISO_8859_1)).err()).contains("line 2:", "--encoding");
    assertThat(load(file.getBytes(UTF_16LE)).err()).contains("line 1:", "--encoding");
    assertThat(stored()).isEmpty();
    load(file.getBytes(ISO_8859_1), "--encoding", "windows-1252");
    assertThat(stored()).isEqualTo(TOWNS);
  }

  @Test
  void textIsNeverTakenForAnEscapeAndSpacesAreKept() {
    assertThat(load("'a,'=1\nb, 007\nc,rondo:base64\nd,\n").err()).contains("line 2", "--trim");
    assertThat(stored()).isEqualTo(Map.of("'a", "'=1", "b", " 007", "c", "rondo:base64", "d", ""));
    load("b , 007\n", "--trim");
    assertThat(stored()).containsEntry("b", "007");
  }

  @Test
  void lastRowOfAKeyWinsAcrossBatches() {
    User.Result result =
        load(
            IntStream.range(0, 10_000)
                .mapToObj(i -> i % 3 + "," + i + "\n")
                .collect(Collectors.joining()));
    assertThat(result.err()).contains("repeat an earlier key: 9997");
    assertThat(stored()).isEqualTo(Map.of("0", "9999", "1", "9997", "2", "9998"));
  }

  @Test
  void dumpKeepsFormulasFromASpreadsheetAndLeavesNumbers() {
    load("a,=1+1\nb,-5\n@c,'x\nd,x;=2\n");
    assertThat(user.ok("dump", "--bucket", bucket).lines())
        .containsExactlyInAnyOrder(
            "a,'=1+1,rondo:guarded", "b,-5", "'@c,''x,rondo:guarded", "d,\"x;=2\"");
    assertThat(user.ok("dump", "--bucket", bucket, "--unguarded", "--prefix", "a"))
        .isEqualTo("a,=1+1\n");
  }

  @Test
  void anyDumpIsReadBackExactly() {
    List<String> pieces =
        List.of(
            ",",
            ";",
            "\t",
            "\"",
            "'",
            "\r",
            "\n",
            " ",
            "=",
            "-",
            "#",
            "\\",
            "\0",
            "\uFEFF",
            "\uFFFD",
            "\u2028",
            "\u0085",
            "sep=",
            "é",
            "😀",
            "a",
            "1",
            "rondo:base64");
    Random random = new Random(1);
    Supplier<String> text =
        () ->
            random
                .ints(random.nextInt(5), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    Map<String, byte[]> entries = new HashMap<>();
    for (int i = 0; i < 20_000; i++) {
      byte[] noise = new byte[random.nextInt(600)];
      random.nextBytes(noise);
      entries.put(text.get(), i % 4 == 0 ? noise : text.get().getBytes(UTF_8));
    }
    byte[] largest = new byte[Bucket.MAX_VALUE_BYTES];
    random.nextBytes(largest);
    entries.put("largest", largest);
    member.bucket(bucket + "-source", byte[].class).putAll(entries).join();

    User.Result result = load(user.ok("dump", "--bucket", bucket + "-source"));
    assertThat(result.out()).as(result.err()).startsWith("Stored " + entries.size() + " rows");
    Map<String, byte[]> copies =
        member.bucket(bucket, byte[].class).getAll(entries.keySet()).join();
    entries.forEach((key, value) -> assertThat(copies.get(key)).as(key).isEqualTo(value));
  }

  private User.Result load(String file, String... options) {
    return load(file.getBytes(UTF_8), options);
  }

  private User.Result load(byte[] file, String... options) {
    return user.pipe(
        file,
        Stream.concat(Stream.of("load", "-", "--bucket", bucket), Stream.of(options))
            .toArray(String[]::new));
  }

  private Map<String, String> stored() {
    Map<String, String> all = new HashMap<>();
    var page = member.bucket(bucket, String.class).scan("").join();
    while (true) {
      page.items().forEach(entry -> all.put(entry.getKey(), entry.getValue()));
      if (!page.hasNext()) {
        return all;
      }
      page = page.next().join();
    }
  }
}
