package io.rondo.examples.sql;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.identity.GroupRule;
import io.rondo.examples.cli.Terminal;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Hosting;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The part of {@code rondo node} that keeps ranges of SQL databases, to mix into it. */
public final class SqlHosting {
  @Mixin private AdmitOption admit = new AdmitOption();
  private @Nullable GroupRule rule;
  private int gibibytes;

  @Option(
      names = "--sql-capacity",
      paramLabel = "GIB",
      description = "The room offered to SQL ranges (default 64, or half the heap in memory).")
  void capacity(int offered) {
    checkArgument(offered > 0, "--sql-capacity must be 1 or more");
    gibibytes = offered;
  }

  /** Gives a node its admission rule, if one was named. */
  public void applyTo(Node.Builder builder, Terminal terminal) throws IOException {
    rule = admit.read(terminal).orElse(null);
    if (rule != null) {
      builder.rule(rule);
    }
  }

  /** Starts hosting, under {@code folder} or in memory. An open network needs a rule for that. */
  public @Nullable Registration start(Node node, @Nullable Path folder, Terminal terminal) {
    if (rule == null && node.admissions().isOpen()) {
      return null;
    }
    if (rule != null && !rule.members().test(node.id())) {
      terminal.note(
          "Hosting no databases, as the file of --sql-admit lacks the line: member %s", node.id());
      return null;
    }
    Hosting hosting = folder == null ? Hosting.inMemory() : Hosting.in(folder.resolve("ranges"));
    return Databases.host(
        node, gibibytes == 0 ? hosting : hosting.capacity((long) gibibytes << 30));
  }
}
