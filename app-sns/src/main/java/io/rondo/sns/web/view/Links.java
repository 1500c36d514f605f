package io.rondo.sns.web.view;

import com.google.common.net.PercentEscaper;
import io.rondo.sns.Person;
import java.util.Optional;

/**
 * Addresses relative to the client's root. Names that members choose go in the query, where not
 * even ".." has a meaning.
 */
public final class Links {
  private static final PercentEscaper ESCAPER = new PercentEscaper("-._", false);

  private Links() {}

  /** Returns {@code text} as the value of a query's or a header's parameter. */
  public static String escape(String text) {
    return ESCAPER.escape(text);
  }

  /** Returns a person's page. */
  public static String to(Person person) {
    return "people/" + person.id();
  }

  /** Returns a community's board. */
  public static String board(String community) {
    return in(community, "board");
  }

  /** Returns one of a community's pages or actions. */
  public static String in(String community, String part) {
    return "community/" + part + "?name=" + escape(community);
  }

  /** Returns the wiki page that a link in another names, unless it names something else. */
  public static Optional<String> wikiLink(String community, String target) {
    return Optional.of(target)
        .filter(title -> !title.isBlank() && !title.contains(":"))
        .map(title -> wiki(community, "page", title));
  }

  /** Returns a page of a community's wiki, or an action on it. */
  public static String wiki(String community, String part, String title) {
    return in(community, "wiki/" + part) + "&title=" + escape(title);
  }
}
