package io.rondo.examples.sns;

import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that take an account's data out, and bring it in. */
final class ArchiveCommands {
  private ArchiveCommands() {}

  /** {@code rondo sns export}. */
  @Command(
      name = "export",
      description = "Writes your profile, friends, posts and files to a ZIP file, unencrypted.",
      footer = {"%nExample:", "  rondo sns export mine.zip"})
  static final class Export extends Subcommand {
    @Mixin private DeviceOptions options = new DeviceOptions();

    @Parameters(paramLabel = "FILE", description = "The file to make. It never overwrites one.")
    private Path file = Path.of("");

    @Override
    protected Exit run(Terminal terminal) throws IOException {
      if (file.toString().equals("-") || Files.exists(file)) {
        throw Failure.badInput("name a file that does not exist yet, and not %s", file);
      }
      Errand export = new Errand.Export(file.toAbsolutePath().toString());
      terminal.print("%s", ThisDevice.run(export, options, terminal));
      return Exit.DONE;
    }
  }

  /** {@code rondo sns import}. */
  @Command(
      name = "import",
      description = "Takes an export into this account, or your profile and friends from FOAF.",
      footer = {"%nExamples:", "  rondo sns import mine.zip", "  rondo sns import foaf.rdf"})
  static final class Import extends Subcommand {
    private static final byte[] ZIP = {'P', 'K'};

    @Mixin private DeviceOptions options = new DeviceOptions();

    @Parameters(paramLabel = "FILE", description = "What `sns export` wrote, RDF/XML or Turtle.")
    private Path file = Path.of("");

    @Override
    protected Exit run(Terminal terminal) throws IOException {
      terminal.print("%s", ThisDevice.run(errand(terminal), options, terminal));
      return Exit.DONE;
    }

    private Errand errand(Terminal terminal) throws IOException {
      try (PushbackInputStream in = new PushbackInputStream(terminal.open(file), ZIP.length)) {
        byte[] start = in.readNBytes(ZIP.length);
        in.unread(start);
        if (!Arrays.equals(start, ZIP)) {
          return new Errand.ImportFoaf(FoafCommand.read(in, file));
        }
      }
      if (!Terminal.isRegularFile(file)) {
        throw Failure.badInput("an export is read from a file, and not from a pipe");
      }
      return new Errand.Import(file.toAbsolutePath().toString());
    }
  }
}
