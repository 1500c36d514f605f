package io.rondo.sns.web.view;

import io.rondo.sns.Person;
import java.text.BreakIterator;
import java.util.Locale;

/** How a person is shown: a name, and a disc whose colour is the account's own. */
public record Face(String id, String name) {
  private static final int HUES = 8;

  /** Returns a person's face. */
  public static Face of(Person person) {
    return new Face(person.id().toString(), person.name());
  }

  /** Returns the address of the person's page. */
  public String url() {
    return "people/" + id;
  }

  /** Returns the style class of the disc. */
  public String hue() {
    return "hue" + Math.floorMod(id.hashCode(), HUES);
  }

  /** Returns what stands in the disc. */
  public String initial() {
    return start(1).toUpperCase(Locale.ROOT);
  }

  /** Returns enough of the id to tell namesakes apart. */
  public String tag() {
    return id.substring(0, Math.min(id.length(), 10));
  }

  /** Returns the first word of the name, cut to fit under a disc. */
  public String shortName() {
    String start = start(9);
    int space = start.indexOf(' ');
    return space > 0 ? start.substring(0, space) : start.equals(name) ? name : start(8) + "…";
  }

  private String start(int characters) {
    BreakIterator breaks = BreakIterator.getCharacterInstance(Locale.ROOT);
    breaks.setText(name);
    int end = breaks.next(characters);
    return end == BreakIterator.DONE ? name : name.substring(0, end);
  }
}
