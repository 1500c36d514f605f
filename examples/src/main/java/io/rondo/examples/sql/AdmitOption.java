package io.rondo.examples.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.rondo.core.identity.GroupRule;
import io.rondo.core.identity.NodeId;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.vdb.Databases;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The admission rule of databases, as a file that members and clients are all given. */
final class AdmitOption {
  private static final int MAX_BYTES = 4 << 20;
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'))).omitEmptyStrings();

  @Option(
      names = "--sql-admit",
      paramLabel = "FILE",
      description =
          "Keep databases to the nodes in this file: lines of 'member ID' or 'client ID'. An open network needs it.")
  private @Nullable Path file;

  Optional<GroupRule> read(Terminal terminal) throws IOException {
    if (file == null) {
      return Optional.empty();
    }
    byte[] bytes;
    try (InputStream in = terminal.open(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    String text = new String(bytes, UTF_8);
    if (bytes.length > MAX_BYTES || text.contains("\0")) {
      throw Failure.badInput("%s must be UTF-8 text of at most 4 MiB", file);
    }
    Set<NodeId> members = new HashSet<>();
    Set<NodeId> clients = new HashSet<>();
    List<String> lines = text.toLowerCase(Locale.ROOT).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      List<String> words = WORDS.splitToList(lines.get(i).replaceFirst("#.*", ""));
      if (String.join(" ", words).matches("(member|client) \\p{XDigit}{64}")) {
        (words.get(0).equals("member") ? members : clients).add(NodeId.parse(words.get(1)));
      } else if (!words.isEmpty()) {
        throw Failure.badInput(
            "%s, line %d: write 'member' or 'client', and an id of 64 hexadecimal digits",
            file, i + 1);
      }
    }
    if (members.isEmpty()) {
      throw Failure.badInput("%s names no member", file);
    }
    return Optional.of(Databases.rule(members::contains, clients::contains));
  }
}
