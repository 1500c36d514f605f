package io.rondo.sns.foaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoafReadingTest {
  private static final String TURTLE = "@prefix f: <http://xmlns.com/foaf/0.1/> .\n";

  private static String xml(String body) {
    return """
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
            xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns="http://xmlns.com/foaf/0.1/">
        %s
        </rdf:RDF>
        """
        .formatted(body);
  }

  private static String person(String name) {
    return xml("<Person><name>" + name + "</name></Person>");
  }

  private static FoafProfile parse(String text) {
    return FoafProfile.parse(text.getBytes(UTF_8));
  }

  private static void assertRefused(String text, String reason) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(FoafException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void thePrimaryTopicOutranksAFriendWhoKnowsMorePeople() {
    FoafProfile profile =
        parse(
            TURTLE
                + """
                <#ken> f:name "Ken" ; f:knows <#me>, [ f:name "A" ], [ f:name "B" ] .
                <#me> f:name "Mio" ; f:knows <#ken>, <#me> .
                <> f:primaryTopic <#me> .
                """);

    assertThat(profile.person()).isEqualTo(FoafPerson.named("", "Mio"));
    assertThat(profile.knows()).containsExactly(FoafPerson.named("", "Ken"));
  }

  @Test
  void withNoTopicTheFileIsAboutWhoeverKnowsTheMost() {
    FoafProfile profile =
        parse(
            xml(
                """
                <Person><name>Bystander</name></Person>
                <Person>
                  <givenname>Mio</givenname><family_name>Aoki</family_name><nick>mio</nick>
                  <homepage rdf:resource="javascript:alert(1)"/>
                  <weblog rdf:resource="https://mio.example/my diary"/>
                  <knows><Person><member_name>Ken
                      Ito</member_name></Person></knows>
                  <knows rdf:parseType="Resource"><nick>rin</nick></knows>
                  <knows rdf:resource="https://sora.example/#me"/>
                  <knows><Person><rdfs:seeAlso rdf:resource="https://yui.example/"/></Person></knows>
                  <knows>Just Text</knows>
                </Person>
                """));

    assertThat(profile.person().name()).isEqualTo("Mio Aoki");
    assertThat(profile.person().homepage()).startsWith("https://mio.example/my");
    assertThat(profile.knows())
        .extracting(FoafPerson::label)
        .containsExactly(
            "Ken Ito", "rin", "https://sora.example/#me", "https://yui.example/", "Just Text");
  }

  @Test
  void everySpellingOfAMailboxGivesOneHash() {
    String hash = "fb444a612ff0f3aad43c2cd5b07cfced649d6c78";
    FoafProfile profile =
        parse(
            TURTLE
                + """
                [] f:knows [ f:mbox <mailto:mio@example.org> ], [ f:mbox "mio@example.org" ],
                  [ f:mbox <mio@example.org> ], [ f:mbox_sha1sum " %s " ] .
                """
                    .formatted(hash.toUpperCase(Locale.ROOT)));

    assertThat(profile.knows())
        .hasSize(4)
        .allSatisfy(known -> assertThat(known.mailboxHashes()).containsExactly(hash));
  }

  @ParameterizedTest
  @CsvSource({
    "Shift_JIS, windows-31j, 髙橋 表①",
    "EUC-JP, EUC-JP, 青木 澪",
    "ISO-2022-JP, ISO-2022-JP, 青木 澪",
    "iso-8859-1, windows-1252, Zoé O’Neil",
    "UTF-16, x-UTF-16LE-BOM, 𠮷田",
    "UTF-16, UTF-16, 𠮷田",
    "UTF-16, UTF-8, 𠮷田"
  })
  void namesSurviveTheirEncoding(String declared, String actual, String name) {
    String file = "<?xml version='1.0' encoding='" + declared + "'?>" + person(name);

    assertThat(FoafProfile.parse(file.getBytes(Charset.forName(actual))).person().name())
        .isEqualTo(name);
  }

  @Test
  void aByteOrderMarkBlankLinesAndCarriageReturnsChangeNothing() {
    for (String clean :
        List.of(
            "<?xml version='1.0'?>\n" + person("澪"),
            "<#me> <http://xmlns.com/foaf/0.1/name> \"澪\" .\n")) {
      assertThat(parse("\uFEFF\r\n\r\n" + clean.replace("\n", "\r\n")).person().name())
          .isEqualTo("澪");
    }
  }

  @Test
  void aBadFileIsRefusedWithItsCause() {
    assertRefused("", "describes no foaf:Person");
    assertRefused("<!DOCTYPE html><html></html>", "web page");
    assertRefused("\n\n" + person("Tom & Jerry"), "RDF/XML at line 5");
    assertRefused(TURTLE + "<#me> f:name 'a' ;\n f:nick ] .", "Turtle at line 3");
    assertRefused("<?xml version='1.0' encoding='runic'?>", "unknown encoding, runic");
    assertThatThrownBy(() -> FoafProfile.parse(person("青木").getBytes(Charset.forName("EUC-JP"))))
        .hasMessageContaining("line 3 is not in UTF-8");
  }

  @Test
  void aFileCutAnywhereIsRefused() {
    String turtle = TURTLE + "<#me> f:name \"a\\u0041\"@en ; f:age 15e3 ; f:knows [ f:x (1) ] .";
    for (String whole : List.of(turtle, person("Mio").strip())) {
      for (int length = 0; length < whole.length(); length++) {
        String cut = whole.substring(0, length);
        assertThatThrownBy(() -> parse(cut), cut).isInstanceOf(FoafException.class);
      }
    }
  }

  @Test
  void entitiesOfTheFileAreExpandedAndNoOtherFileIsOpened(@TempDir Path folder) throws IOException {
    URI secret = Files.writeString(folder.resolve("secret"), "hidden").toUri();
    URI dtd =
        Files.writeString(folder.resolve("dtd"), "<!ATTLIST Person nick CDATA 'x'> <").toUri();

    assertThat(parse("<!DOCTYPE r [<!ENTITY n 'Mio'>]>" + person("&n;")).person().name())
        .isEqualTo("Mio");
    for (String doctype :
        List.of("<!DOCTYPE r SYSTEM '%s'>", "<!DOCTYPE r [<!ENTITY %% p SYSTEM '%s'> %%p;]>")) {
      assertThat(parse(doctype.formatted(dtd) + person("Mio")).person())
          .isEqualTo(FoafPerson.named("", "Mio"));
    }
    assertRefused(
        "<!DOCTYPE r [<!ENTITY n SYSTEM '" + secret + "'>]>" + person("&n;"), "external entity");
  }

  @Test
  void sizeNestingAndExpansionAreLimited() {
    assertRefused(" ".repeat(FoafProfile.MAX_BYTES + 1), "16 MiB");
    for (String opening : List.of("[ f:knows ", "( ", "<< ", "'a'^^", "<#a> {| f:knows ")) {
      assertRefused(TURTLE + "<#me> f:knows " + opening.repeat(50_000), "limit of 100");
    }
    assertRefused(xml("<Person><knows>".repeat(50_000)), "limit");
    assertRefused(
        "<!DOCTYPE r [<!ENTITY a '%s'><!ENTITY b '%s'>]>"
                .formatted("x".repeat(50_000), "&a;".repeat(100))
            + person("&b;".repeat(100)),
        "limit");
    assertRefused(
        "@prefix p: <urn:%s> . p:a p:b %s 1 .".formatted("x".repeat(100_000), "1, ".repeat(1000)),
        "64 Mi characters");
  }
}
