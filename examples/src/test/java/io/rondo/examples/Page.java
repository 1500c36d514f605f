package io.rondo.examples;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A page of the manual, whose lines each know the code block that they are in. */
record Page(Path file, List<Line> lines) {
  static final Path ROOT = Path.of("..");

  private static final String PROSE = "prose";

  record Line(String block, String text) {}

  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>();
    for (Path folder : List.of(ROOT, ROOT.resolve("docs"))) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.md")) {
        for (Path file : files) {
          pages.add(of(file, Files.readString(file)));
        }
      }
    }
    return pages;
  }

  static Page of(Path file, String markdown) {
    List<Line> lines = new ArrayList<>();
    String block = PROSE;
    for (String text : markdown.lines().toList()) {
      boolean fence = text.strip().startsWith("```");
      if (fence) {
        block = block.equals(PROSE) ? text.strip().substring(3) : PROSE;
      }
      lines.add(new Line(block, fence ? "" : text));
    }
    return new Page(file, lines);
  }

  /** Returns the blocks of one language, with all else blank so that lines keep their numbers. */
  String code(String language) {
    return String.join(
        "\n", lines.stream().map(line -> line.block.equals(language) ? line.text : "").toList());
  }

  /** Returns the first group of each match outside the code blocks. */
  List<String> inProse(String regex) {
    return Pattern.compile(regex)
        .matcher(code(PROSE))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  /** Returns the anchor of each heading, as GitHub makes it. */
  List<String> anchors() {
    return inProse("(?m)^#+ (.*)").stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }
}
