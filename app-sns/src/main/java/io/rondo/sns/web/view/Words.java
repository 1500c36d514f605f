package io.rondo.sns.web.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.Set;

/** The client's own texts, in each language that it speaks. */
@SuppressWarnings("ImmutableEnumChecker") // A bundle does not change once it is read.
public enum Words {
  ENGLISH(Locale.ENGLISH),
  JAPANESE(Locale.JAPANESE);

  private final Locale locale;
  private final ResourceBundle texts;
  private final DateTimeFormatter thisYear;
  private final DateTimeFormatter otherYears;

  Words(Locale locale) {
    this.locale = locale;
    String name = "words_" + locale.getLanguage() + ".properties";
    try (Reader in = Resources.asCharSource(Words.class.getResource(name), UTF_8).openStream()) {
      texts = new PropertyResourceBundle(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    thisYear = DateTimeFormatter.ofPattern(texts.getString("time.thisYear"), locale);
    otherYears = DateTimeFormatter.ofPattern(texts.getString("time.otherYears"), locale);
  }

  /** Returns the words for a two-letter code, if the client speaks that language. */
  public static Optional<Words> in(String language) {
    return Arrays.stream(values()).filter(it -> it.language().equalsIgnoreCase(language)).findAny();
  }

  /** Returns the two-letter code. */
  public String language() {
    return locale.getLanguage();
  }

  /**
   * Returns a text with its blanks filled. One that ends in {@code .one} serves for a count of 1.
   */
  public String say(String key, Object... blanks) {
    boolean one = blanks.length > 0 && blanks[0].equals(1) && has(key + ".one");
    return String.format(locale, texts.getString(one ? key + ".one" : key), blanks);
  }

  /** Says whether there is a text for {@code key}. */
  public boolean has(String key) {
    return texts.containsKey(key);
  }

  /** Returns a date and time, in this machine's zone. */
  public String time(Instant instant) {
    ZonedDateTime time = instant.atZone(ZoneId.systemDefault());
    return time.format(
        time.getYear() == Year.now(time.getZone()).getValue() ? thisYear : otherYears);
  }

  Set<String> keys() {
    return texts.keySet();
  }
}
