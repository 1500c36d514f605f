package io.rondo.sns.web.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTest {
  private static String html(String text) {
    return Markdown.html(text, name -> Optional.empty());
  }

  @Test
  void rendersWhatPeopleWrite() {
    assertThat(html("**bold** ~~gone~~\nnext line, https://example.org/a\n\n| a |\n|---|\n| 1 |"))
        .contains("<strong>bold</strong>", "<del>gone</del>", "<br>", "<td>1</td>")
        .contains("href=\"https://example.org/a\"", "rel=\"noreferrer\"");
  }

  @Test
  void tagsShowAsTheyWereTyped() {
    assertThat(html("<script>alert(1)</script>\n\nand <img src=x onerror=alert(1)>"))
        .contains("&lt;script&gt;", "&lt;img src=x")
        .doesNotContain("<script", "<img");
  }

  @Test
  void anImageBecomesALinkToIt() {
    assertThat(html("![a cat](https://example.org/cat.png)"))
        .contains("href=\"https://example.org/cat.png\"", ">a cat</a>")
        .doesNotContain("<img");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[x](javascript:alert(1))",
        "[x](JaVaScRiPt:alert(1))",
        "[x](&#106;avascript:alert(1))",
        "<javascript:alert(1)>",
        "[x](data:text/html,hello)",
        "[x](//example.org)",
        "[x](settings/export.zip)",
        "[x][r]\n\n[r]: vbscript:run"
      })
  void aLinkLeadsOnlyToTheWebOrToMail(String text) {
    assertThat(html(text)).doesNotContain("<a");
  }

  @Test
  void aLinkCannotLeaveItsAttribute() {
    assertThat(html("[x](<https://example.org/\"onclick=\"run>)"))
        .contains("/&quot;onclick=&quot;run");
  }

  @Test
  void aTextThatWouldSwellIsShownAsTyped() {
    String table = "|a".repeat(1100) + "\n" + "|-".repeat(1100) + "\n" + "|b\n".repeat(1000);
    String links = "[r]: https://example.org/" + "a".repeat(2000) + "\n\n" + "[r] ".repeat(500);

    assertThat(html(table)).isEqualTo("<pre>" + table + "</pre>");
    assertThat(html(links).length()).isEqualTo(("<pre>" + links + "</pre>").length());
    assertThat(html("|a|b|c\n|-|-|-\n" + "|1\n|1|2|3\n".repeat(1000))).startsWith("<table>");
  }

  @Test
  void aWikiLinksToItsOwnPagesByTitle() {
    assertThat(Markdown.html("[kit](<Kit & food>)", title -> Links.wikiLink("山", title)))
        .contains("href=\"community/wiki/page?name=%E5%B1%B1&amp;title=Kit%20%26%20food\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {">", "- ", "*a ", "**", "[", "![", "~~a "})
  void theLongestPostRendersHoweverDeeplyItNests(String opening) {
    int times = 90_000 / opening.length();
    String text =
        opening.repeat(times)
            + "<core>"
            + new StringBuilder(opening).reverse().toString().repeat(times);
    assertThat(html(text)).contains("&lt;core&gt;");
  }
}
