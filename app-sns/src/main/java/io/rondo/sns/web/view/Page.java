package io.rondo.sns.web.view;

import io.rondo.sns.Audience;
import io.rondo.sns.Person;
import java.util.Optional;

/**
 * What every template is given.
 *
 * @param root the path that links are relative to
 * @param here this page's path and query, relative to the root
 * @param changes how many changes there had been before the page was read
 * @param done what the last action has to report
 */
public record Page(
    Words words,
    String root,
    String here,
    long changes,
    Optional<String> done,
    Optional<Frame> frame) {

  /**
   * What surrounds the pages of an open account.
   *
   * @param requests how many people wait to be friends
   * @param unread how many messages are unread
   */
  public record Frame(Person me, String club, int requests, int unread, Holders holders) {}

  /** Returns one of the client's texts. */
  public String say(String key, Object... blanks) {
    return words.say(key, blanks);
  }

  /** Returns who can read a post, in words. */
  public String audience(Audience audience) {
    if (audience instanceof Audience.Steps near) {
      return near.steps() <= 2
          ? say("audience." + near.steps())
          : say("audience.steps", near.steps());
    }
    return audience instanceof Audience.Board board ? board.community() : say("audience.everyone");
  }

  /** Returns a file's size in words. */
  public String size(long bytes) {
    return bytes < 1_000_000
        ? say("size.kilobytes", Math.max(1, bytes / 1000))
        : say("size.megabytes", bytes / 1e6);
  }
}
