package io.rondo.examples.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.Node;
import io.rondo.core.Page;
import io.rondo.core.async.Futures;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Progress;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.csv.RowFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rondo dump}. */
@Command(
    name = "dump",
    description =
        "Prints a bucket as CSV that `rondo load` reads back exactly, in no particular order.",
    footer = {"%nExample:", "  rondo dump --bucket towns > towns.csv"})
public final class DumpCommand extends BucketCommand {
  @Option(names = "--prefix", paramLabel = "TEXT", description = "Only keys that start with TEXT.")
  private String prefix = "";

  @Option(
      names = "--unguarded",
      description = "Leave text such as =1+1 bare, for programs other than spreadsheets.")
  private boolean unguarded;

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    long rows = 0;
    try (Node client = connect(terminal)) {
      Progress progress = new Progress(terminal, "Dumping", 0, "rows");
      CompletableFuture<Page<Map.Entry<String, byte[]>>> next = bucketOf(client).scan(prefix);
      while (next != null) {
        Page<Map.Entry<String, byte[]>> page = next.join();
        next = page.hasNext() ? page.next() : null;
        terminal.write(format(page.items()));
        rows += page.items().size();
        progress.advance(page.items().size());
      }
    } catch (CompletionException e) {
      Throwable cause = Futures.cause(e);
      throw new Failure(
              Exit.COULD_NOT_ASK,
              "%s%nThe dump is incomplete: it stopped after %d rows. See `rondo status`.",
              cause.getMessage(),
              rows)
          .causedBy(e);
    }
    if (rows == 0) {
      terminal.note("The bucket '%s' has no %skeys.", bucket, prefix.isEmpty() ? "" : "such ");
    }
    return Exit.DONE;
  }

  private byte[] format(List<Map.Entry<String, byte[]>> entries) {
    return entries.stream()
        .map(entry -> RowFormat.format(entry.getKey(), entry.getValue(), !unguarded))
        .collect(Collectors.joining())
        .getBytes(UTF_8);
  }
}
