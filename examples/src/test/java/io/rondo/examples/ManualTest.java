package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.examples.cli.Shell;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * Holds the manual to the code. Each check also gets a page with faults, and must find just those.
 *
 * <p>The Java blocks of a page are the body of one method, which sees the modules' exported
 * packages, a {@code node} and its {@code network}. A page declares anything else that they use in
 * a comment at its foot: {@code <!-- Given: import a.B; Path folder; void show(String text); -->}.
 */
class ManualTest {
  private static final List<String> JDK =
      List.of(
          "java.io",
          "java.net",
          "java.net.http",
          "java.nio.file",
          "java.security.cert",
          "java.time",
          "java.util",
          "java.util.concurrent",
          "java.util.function",
          "javax.net.ssl");

  private static final Pattern COMMAND =
      Pattern.compile("(?m)(?:^|[$|&(] ?|sudo (?:-u \\w+ )?|\\./)rondo (?=(.*))");
  private static final Pattern WORD = Pattern.compile("\\G *('[^']*'|\"[^\"]*\"|[^ '\"|&;<>)#]+)");

  private static final String FAULTY =
      """
      # A `faulty` page

      [Right](store.md#limits), [no page](stone.md), [no heading](store.md#limit).
      `rondo pki revoke`, `pki revokes NAME`, `node [--hubs]`, `rondo nod`.

      ```java
      node.bucket("towns", String.class).putt("tomo", "Saitama");
      ```

      ```sh
      rondo get 'a key' | rondo put key - --ttl soon
      one$ ./rondo get
      ```
      """;

  private static List<Page> pages;

  @BeforeAll
  static void read() throws IOException {
    pages = new ArrayList<>(Page.all());
    assertThat(pages).hasSizeGreaterThan(20);
    pages.add(Page.of(Page.ROOT.resolve("docs/faulty.md"), FAULTY));
  }

  @Test
  void javaCompiles(@TempDir Path folder) throws IOException {
    String imports = imports();
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-d", folder.toString()));
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    // The planted fault must not keep the other pages from the check of their flow.
    arguments.add("--should-stop=ifError=FLOW");
    for (Page page : pages) {
      if (!page.code("java").isBlank()) {
        Path source = folder.resolve(page.file().getFileName() + ".java");
        arguments.add(Files.writeString(source, imports + asClass(page)).toString());
      }
    }

    StringWriter report = new StringWriter();
    PrintWriter out = new PrintWriter(report);
    ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));

    assertThat(report.toString().lines().filter(line -> line.contains("error:")))
        .withFailMessage("Only faulty.md:7 should fail:%n%s", report)
        .singleElement()
        .matches(line -> line.contains("faulty.md.java:7:"));
  }

  @Test
  void linksResolve() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : pages) {
      for (String link : page.inProse("`[^`]*`|]\\((?!https?:)([^)]+)\\)")) {
        if (link != null && !resolves(page, link)) {
          broken.add(page.file().getFileName() + ": " + link);
        }
      }
    }
    assertThat(broken).containsExactly("faulty.md: stone.md", "faulty.md: store.md#limit");
  }

  @Test
  void commandsParse() {
    CommandLine parser = Shell.parserOf(new Rondo(), Rondo.COMMANDS);
    List<String> wrong = new ArrayList<>();
    for (Page page : pages) {
      String name = page.file().getFileName() + ": ";
      for (String span : page.inProse("`([^`]+)`")) {
        List<String> words =
            List.of(span.replaceFirst("^(\\./)?rondo\\s", "").split("[\\s\\[\\]]+"));
        boolean isCommand =
            span.matches("(?s)(\\./)?rondo [a-z].*")
                || parser.getSubcommands().containsKey(words.get(0));
        if (isCommand && !exists(parser.getCommandSpec(), words)) {
          wrong.add(name + span);
        }
      }
      for (Matcher line = COMMAND.matcher(page.code("sh")); line.find(); ) {
        List<String> words = wordsOf(line.group(1));
        if (!exists(parser.getCommandSpec(), words) || !parses(parser, words)) {
          wrong.add(name + String.join(" ", words));
        }
      }
    }
    assertThat(wrong)
        .containsExactly(
            "faulty.md: pki revokes NAME",
            "faulty.md: node [--hubs]",
            "faulty.md: rondo nod",
            "faulty.md: put key - --ttl soon",
            "faulty.md: get");
  }

  /** Imports on one line, as javac's line numbers are to be the page's. */
  private static String imports() throws IOException {
    List<String> packages = new ArrayList<>(JDK);
    try (Stream<Path> modules = Files.list(Page.ROOT)) {
      for (Path module : modules.toList()) {
        Path info = module.resolve("src/main/java/module-info.java");
        if (Files.exists(info)) {
          Matcher export = Pattern.compile("exports ([\\w.]+);").matcher(Files.readString(info));
          export.results().forEach(each -> packages.add(each.group(1)));
        }
      }
    }
    return "import " + String.join(".*; import ", packages) + ".*; ";
  }

  private static String asClass(Page page) {
    StringBuilder imports = new StringBuilder();
    StringBuilder members = new StringBuilder("Node node; Network network; ");
    for (String given : page.inProse("(?s)<!-- Given:(.*?)-->")) {
      for (String each : given.strip().split("(?<=;)\\s*", -1)) {
        (each.startsWith("import ") ? imports : members)
            .append(each.contains("(") ? "abstract " + each : each);
      }
    }
    return "%s abstract class Page%d { %s void run() throws Exception { %s\n}}"
        .formatted(imports, pages.indexOf(page), members, page.code("java"));
  }

  private static boolean resolves(Page from, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path file = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]);
    return Files.exists(file)
        && (parts.length == 1
            || Page.of(file, Files.readString(file)).anchors().contains(parts[1]));
  }

  /** Returns the words of a shell's line, up to its first operator or comment. */
  private static List<String> wordsOf(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group(1).replaceAll("^['\"]|['\"]$", ""))
        .toList();
  }

  /** Says whether the subcommands and options are real, which holds for a fragment too. */
  private static boolean exists(CommandSpec command, List<String> words) {
    String first = words.isEmpty() ? "" : words.get(0);
    if (command.subcommands().containsKey(first)) {
      return exists(
          command.subcommands().get(first).getCommandSpec(), words.subList(1, words.size()));
    }
    if (!command.subcommands().isEmpty() && first.matches("[a-z][a-z-]*")) {
      return false;
    }
    return words.stream()
        .takeWhile(word -> !word.equals("--"))
        .filter(word -> word.matches("--[a-z-]+"))
        .allMatch(command.optionsMap()::containsKey);
  }

  private static boolean parses(CommandLine parser, List<String> words) {
    try {
      parser.parseArgs(words.toArray(String[]::new));
      return true;
    } catch (ParameterException e) {
      return false;
    }
  }
}
