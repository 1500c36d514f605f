package io.rondo.examples.sns;

import com.google.common.base.CharMatcher;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.JsonOption;
import io.rondo.examples.cli.Subcommand;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.NetworkOptions;
import io.rondo.sns.foaf.FoafPerson;
import io.rondo.sns.foaf.FoafProfile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code rondo sns foaf}. */
@Command(
    name = "foaf",
    description = "Shows what an import would take from a FOAF file. It fetches nothing.",
    footer = {"%nExample:", "  rondo sns foaf foaf.rdf --json"})
final class FoafCommand extends Subcommand {
  @Mixin private JsonOption json = new JsonOption();

  /** Taken so that one set of options serves for every command; this one needs no network. */
  @Mixin private NetworkOptions unusedNetwork = new NetworkOptions();

  @Parameters(paramLabel = "FILE", description = "RDF/XML or Turtle, or - for standard input.")
  private Path file = Path.of("-");

  record Summary(String name, String nick, String about, String homepage, List<String> knows) {}

  @Override
  protected Exit run(Terminal terminal) throws IOException {
    FoafProfile foaf;
    try (InputStream in = terminal.open(file)) {
      foaf = read(in, file);
    }
    FoafPerson person = foaf.person();
    List<String> knows = foaf.knows().stream().map(FoafPerson::label).toList();
    if (json.isSet()) {
      terminal.printJson(
          new Summary(person.label(), person.nick(), person.about(), person.homepage(), knows));
    } else {
      terminal.print("%s knows %d:", printable(person.label()), knows.size());
      knows.forEach(name -> terminal.print("  %s", printable(name)));
    }
    return Exit.DONE;
  }

  static FoafProfile read(InputStream in, Path file) throws IOException {
    try {
      return FoafProfile.parse(in.readNBytes(FoafProfile.MAX_BYTES + 1));
    } catch (IllegalArgumentException e) {
      throw Failure.badInput("%s: %s", file, e.getMessage()).causedBy(e);
    }
  }

  private static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
  }
}
