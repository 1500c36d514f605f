package io.rondo.sns.foaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FoafWritingTest {
  private static final FoafProfile PROFILE =
      new FoafProfile(
          new FoafPerson(
              "urn:example:mio",
              "𠮷田 <b>&amp; \"澪\" ]]> \\",
              "mio",
              "Plays the violin.",
              "https://mio.example/?a=1&b=2",
              List.of(FoafPerson.hashOfMailbox("mio@example.org")),
              List.of("https://mio.example/more.rdf")),
          List.of(FoafPerson.named("urn:example:ken", "Ken"), FoafPerson.named("", "Rin")));

  private static String write(FoafProfile profile, String syntax) {
    return syntax.equals("turtle") ? profile.toTurtle() : profile.toRdfXml();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rdfxml", "turtle"})
  void whatIsWrittenIsReadBack(String syntax) {
    String text = write(PROFILE, syntax);

    assertThat(FoafProfile.parse(text.getBytes(UTF_8))).isEqualTo(PROFILE);
    assertThat(text).doesNotContain("this-file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rdfxml", "turtle"})
  void textThatRdfCannotHoldIsEscapedOrLeftOut(String syntax) {
    FoafPerson odd =
        new FoafPerson(
            "no address", "M\0i\uD800o", "", "", "https://a.example/> <b", List.of(), List.of(":"));

    FoafProfile read =
        FoafProfile.parse(write(new FoafProfile(odd, List.of()), syntax).getBytes(UTF_8));

    assertThat(read.person())
        .isEqualTo(
            new FoafPerson(
                "", "Mio", "", "", "https://a.example/%3E%20%3Cb", List.of(), List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rdfxml", "turtle"})
  void raptorReadsTheSameProfile(String syntax, @TempDir Path folder) throws Exception {
    Path rapper = Path.of("/usr/bin/rapper");
    assumeTrue(Files.isExecutable(rapper), "needs rapper, from raptor2-utils");
    Path file = Files.writeString(folder.resolve("foaf"), write(PROFILE, syntax));

    Process process =
        new ProcessBuilder(rapper.toString(), "-q", "-i", syntax, file.toString())
            .redirectErrorStream(true)
            .start();
    byte[] triples = process.getInputStream().readAllBytes();

    assertThat(process.waitFor()).isZero();
    assertThat(FoafProfile.parse(triples)).isEqualTo(PROFILE);
  }
}
