package io.rondo.sns.record;

import static com.google.common.base.Preconditions.checkArgument;

/** The checks of what users write, which readers apply too. */
public final class Limits {
  private Limits() {}

  /** Returns one line of text, stripped, or throws an error that names {@code what} it is. */
  public static String line(String what, String text, int most) {
    checkArgument(
        text.chars().noneMatch(Character::isISOControl), "%s is one line of plain text", what);
    return text(what, text.strip(), most);
  }

  /** Returns any text of up to {@code most} characters, or throws likewise. */
  public static String text(String what, String text, int most) {
    checkArgument(
        text.length() <= most, "%s has up to %s characters, got %s", what, most, text.length());
    checkArgument(
        text.codePoints().noneMatch(each -> Character.getType(each) == Character.SURROGATE),
        "%s holds half of a surrogate pair",
        what);
    return text;
  }
}
