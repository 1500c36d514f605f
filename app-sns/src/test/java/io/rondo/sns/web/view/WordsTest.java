package io.rondo.sns.web.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.sns.SnsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WordsTest {
  private static final Pattern KEY =
      Pattern.compile(
          "(?:say\\(|label = |none = |title = |Complaint\\(\\d+, )\"([\\w.]*\\w)\"[,)]");

  @Test
  void bothLanguagesHaveEveryText() {
    assertThat(Words.JAPANESE.keys()).containsExactlyInAnyOrderElementsOf(Words.ENGLISH.keys());
  }

  @Test
  void everyTextThatTheSourcesNameExists() throws IOException {
    List<String> named = new ArrayList<>();
    for (String folder : List.of("src/main/jte", "src/main/java/io/rondo/sns/web")) {
      try (Stream<Path> files = Files.walk(Path.of(folder))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          KEY.matcher(Files.readString(file)).results().forEach(found -> named.add(found.group(1)));
        }
      }
    }
    Stream.of(SnsException.Reason.values()).forEach(reason -> named.add("refusal." + reason));
    assertThat(named).hasSizeGreaterThan(200).isSubsetOf(Words.ENGLISH.keys());
  }

  @Test
  void oneIsSingular() {
    assertThat(Words.ENGLISH.say("comments", 1)).isEqualTo("1 comment");
    assertThat(Words.ENGLISH.say("comments", 2)).isEqualTo("2 comments");
    assertThat(Words.JAPANESE.say("comments", 2)).isEqualTo("コメント2件");
  }
}
