package io.rondo.sns;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.sns.record.Limits;

/**
 * What a member says of themselves, to the whole network. All but the name may be empty.
 *
 * @param name one line of up to 100 characters, as is {@code nick}
 * @param about up to 10,000 characters
 * @param homepage an http or https URL, which is never fetched
 */
public record Profile(String name, String nick, String about, String homepage) {
  /** Checks the limits. */
  public Profile {
    name = Limits.line("a name", name, 100);
    nick = Limits.line("a nickname", nick, 100);
    about = Limits.text("a description", about.replace("\r\n", "\n").strip(), 10_000);
    homepage = Limits.line("a home page", homepage, 2000);
    checkArgument(!name.isEmpty(), "a profile needs a name");
    checkArgument(
        homepage.isEmpty() || homepage.matches("(?i)https?://[^\\s<>\"{}|\\\\^`]+"),
        "a home page is an http or https URL, got '%s'",
        homepage);
  }

  /** Returns a profile with nothing but a name. */
  public static Profile named(String name) {
    return new Profile(name, "", "", "");
  }
}
