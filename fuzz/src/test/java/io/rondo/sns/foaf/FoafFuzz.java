package io.rondo.sns.foaf;

import static io.rondo.fuzz.Inputs.checkSame;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import java.util.List;

/** A FOAF file is refused as one, or can be written in both syntaxes and read again. */
public final class FoafFuzz implements Target {
  @Override
  public List<byte[]> seeds() {
    FoafProfile profile =
        FoafProfile.parse(
            Inputs.of(
                """
                @prefix f: <http://xmlns.com/foaf/0.1/> .
                <#me> a f:Person; f:name "Tomo"@ja; f:nick "t"; f:mbox <mailto:t@example.org>;
                  f:homepage <http://example.org/>; f:knows [ a f:Person; f:name "Aki" ] .
                """));
    return List.of(profile.toTurtle().getBytes(UTF_8), profile.toRdfXml().getBytes(UTF_8));
  }

  @Override
  public void accept(byte[] input) {
    FoafProfile profile;
    try {
      profile = FoafProfile.parse(input);
    } catch (FoafException refused) {
      return;
    }
    checkSame(
        FoafProfile.parse(profile.toTurtle().getBytes(UTF_8)),
        FoafProfile.parse(profile.toRdfXml().getBytes(UTF_8)));
  }
}
