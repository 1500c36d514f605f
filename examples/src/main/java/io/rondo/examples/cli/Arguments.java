package io.rondo.examples.cli;

import com.google.common.base.CharMatcher;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Keeps a command from acting on other text than its user meant. */
public final class Arguments {
  private static final char UNDECODABLE = '\uFFFD';

  private Arguments() {}

  /** Says whether {@code word} was given before any {@code --}, after which all is plain text. */
  public static boolean isUnescaped(ParseResult parsed, String word) {
    return parsed.originalArgs().stream()
        .takeWhile(arg -> !arg.equals("--"))
        .anyMatch(word::equals);
  }

  /** Finds a misspelt option, which is taken for text and so makes a later word seem extra. */
  static Optional<String> unknownOption(CommandLine command, String... args) {
    return Stream.of(args)
        .takeWhile(arg -> !arg.equals("--"))
        .filter(arg -> arg.matches("--[a-z][a-z-]*"))
        .filter(arg -> !command.getCommandSpec().optionsMap().containsKey(arg))
        .findFirst();
  }

  /** Throws if an argument lost bytes on its way in, or looks like a misspelt option. */
  static void check(CommandLine command) {
    ParseResult parsed = command.getParseResult();
    if (!parsed.originalArgs().stream().allMatch(Arguments::isIntact)) {
      throw new ParameterException(
          command,
          "an argument is not UTF-8, or the locale is not: set LC_ALL=C.UTF-8, and give other bytes with --file");
    }
    for (var positional : parsed.matchedPositionals()) {
      for (String word : positional.originalStringValues()) {
        if (word.matches("(?s)--[a-z].*") && isUnescaped(parsed, word)) {
          throw new ParameterException(
              command, "unknown option '" + word + "'; if it is text, put -- before it");
        }
      }
    }
  }

  /** The JVM decodes arguments by the locale, and keeps no trace of the bytes. */
  private static boolean isIntact(String arg) {
    return CharMatcher.ascii().matchesAllOf(arg)
        || ("UTF-8".equals(System.getProperty("sun.jnu.encoding")) && arg.indexOf(UNDECODABLE) < 0);
  }
}
