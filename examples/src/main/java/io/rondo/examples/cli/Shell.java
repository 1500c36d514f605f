package io.rondo.examples.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.rondo.core.transport.Address;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs the subcommand that it names, and reports how that ended. */
public final class Shell {
  private Shell() {}

  /** Runs the one of {@code commands} that {@code args} name. */
  public static Exit run(Object root, List<Class<?>> commands, Terminal terminal, String... args) {
    // Reflecting on all of them would take longer than a short command's work.
    List<Class<?>> named =
        commands.stream()
            .filter(
                each -> args.length > 0 && args[0].equals(each.getAnnotation(Command.class).name()))
            .toList();
    CommandLine parser =
        parserOf(root, named.isEmpty() ? commands : named)
            .setOut(new PrintWriter(terminal.out(), true, UTF_8))
            .setErr(new PrintWriter(terminal.err(), true, UTF_8));
    try {
      return dispatch(parser.parseArgs(args), terminal);
    } catch (ParameterException e) {
      return misused(e, args, terminal);
    }
  }

  /** Returns a parser that has {@code commands} under {@code root}. */
  public static CommandLine parserOf(Object root, List<Class<?>> commands) {
    CommandLine parser = new CommandLine(root);
    commands.forEach(parser::addSubcommand);
    return parser
        .registerConverter(RoutingName.class, RoutingName::parse)
        .registerConverter(Address.class, Address::parse)
        .registerConverter(Duration.class, Durations::parse)
        .setExpandAtFiles(false)
        .setUnmatchedOptionsArePositionalParams(true);
  }

  private static Exit dispatch(ParseResult parsed, Terminal terminal) {
    if (CommandLine.printHelpIfRequested(parsed)) {
      return Exit.DONE;
    }
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine named = path.get(path.size() - 1);
    Arguments.check(named);
    if (named.getCommand() instanceof Subcommand command) {
      return execute(command, terminal);
    }
    named.usage(named.getErr());
    return Exit.BAD_INPUT;
  }

  private static Exit execute(Subcommand command, Terminal terminal) {
    System.setProperty("org.slf4j.simpleLogger.log.io.rondo", command.verbose ? "debug" : "warn");
    // Netty warns of what a user cannot act on, such as a machine with no MAC address.
    System.setProperty("org.slf4j.simpleLogger.log.io.netty", command.verbose ? "info" : "error");
    try {
      return command.run(terminal);
    } catch (IOException | RuntimeException | Error e) {
      // Left to the JVM, an Error would exit 1, which scripts read as "absent".
      Failure failure = Failures.explain(e);
      terminal.note("rondo: %s", failure.getMessage());
      if (command.verbose) {
        terminal.note("%s", Throwables.getStackTraceAsString(e).strip());
      }
      return failure.exit();
    }
  }

  private static Exit misused(ParameterException e, String[] args, Terminal terminal) {
    CommandLine named = e.getCommandLine();
    List<String> unknown =
        e instanceof UnmatchedArgumentException extra ? extra.getUnmatched() : List.of();
    // It is no option, so that it can be a key or a value.
    if (unknown.contains("-h")) {
      named.usage(named.getErr());
      return Exit.BAD_INPUT;
    }
    if (unknown.isEmpty()) {
      terminal.note("rondo: %s", Objects.requireNonNullElse(e.getCause(), e).getMessage());
    } else if (named.getSubcommands().isEmpty()) {
      String culprit = Arguments.unknownOption(named, args).orElse(unknown.get(0));
      terminal.note("rondo: unknown option or extra argument '%s'", culprit);
    } else {
      terminal.note(
          "rondo: '%s' is no command; options follow one of %s",
          unknown.get(0), String.join(", ", named.getSubcommands().keySet()));
    }
    terminal.note("See `%s --help`.", named.getCommandSpec().qualifiedName());
    return Exit.BAD_INPUT;
  }
}
