package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.sns.record.Limits;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** The name of a community or a page, in the one form that all its spellings share. */
record Name(String folded) {
  private static final int MAX_CHARS = 100;
  private static final Pattern SPACES = Pattern.compile("(?U)\\s+");

  /** NFKC makes up to 18 characters of one. */
  Name {
    folded = Limits.text("a name", folded, 18 * MAX_CHARS);
  }

  static Name of(String spelling) {
    String plain = Normalizer.normalize(checked(spelling), Normalizer.Form.NFKC);
    return new Name(SPACES.matcher(plain).replaceAll(" ").strip().toLowerCase(Locale.ROOT));
  }

  /** Returns a spelling as it is kept. */
  static String checked(String spelling) {
    String line = Limits.line("a name", spelling, MAX_CHARS);
    checkArgument(!SPACES.matcher(line).replaceAll("").isEmpty(), "a name cannot be blank");
    return line;
  }

  /** The administrator's document. */
  String charter() {
    return "charter/" + folded;
  }

  /** The notices that point to the administrator. They lie at the name's hash. */
  String claims() {
    return "community/" + folded;
  }

  /** The notices that point to those who have come or gone, until the list has caught up. */
  String door() {
    return "community-door/" + folded;
  }

  /** The brief notices of any change. */
  String news() {
    return "community-news/" + folded;
  }

  @Override
  public String toString() {
    return folded;
  }
}
