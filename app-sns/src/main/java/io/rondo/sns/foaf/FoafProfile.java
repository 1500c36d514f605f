package io.rondo.sns.foaf;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What a FOAF file says: whom it describes, and whom that person knows.
 *
 * <pre>{@code
 * FoafProfile profile = FoafProfile.read(Path.of("foaf.rdf"));
 * profile.knows().forEach(friend -> System.out.println(friend.label()));
 * }</pre>
 *
 * <p>Reading opens no other file and fetches no link.
 *
 * @param person the file's primary topic, or else whoever in it knows the most people
 * @param knows that person's own acquaintances, in the order of the file
 */
public record FoafProfile(FoafPerson person, List<FoafPerson> knows) {
  /** The largest file. */
  public static final int MAX_BYTES = 16 << 20;

  /** Copies the list. */
  public FoafProfile {
    knows = List.copyOf(knows);
  }

  /** Reads a file, whatever its name, as {@link #parse} does. */
  public static FoafProfile read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(in.readNBytes(MAX_BYTES + 1));
    }
  }

  /**
   * Reads RDF/XML or Turtle, in the encoding that its byte order mark or XML declaration names, or
   * else in UTF-8.
   *
   * @throws FoafException if it is neither, describes nobody, or is past a limit
   */
  public static FoafProfile parse(byte[] file) {
    if (file.length > MAX_BYTES) {
      throw new FoafException("the file is over the limit of 16 MiB");
    }
    return new People(Triples.parse(Decoding.textOf(file))).profile();
  }

  /** Returns the profile as RDF/XML, to be saved in UTF-8. */
  public String toRdfXml() {
    return FoafWriter.rdfXml(this);
  }

  /** Returns the profile as Turtle, to be saved in UTF-8. */
  public String toTurtle() {
    return FoafWriter.turtle(this);
  }
}
