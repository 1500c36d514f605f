package io.rondo.sns;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.rondo.sns.record.Limits;
import java.util.List;
import java.util.stream.Stream;

/**
 * A post to be.
 *
 * @param title one line of up to 300 characters, or empty
 * @param text Markdown, of up to {@link #MAX_CHARS} characters
 * @param files up to {@link #MAX_FILES}
 */
public record Draft(Audience audience, String title, String text, List<Upload> files) {
  /** The length of the longest post or comment. */
  public static final int MAX_CHARS = 200_000;

  /** The most files of one post. */
  public static final int MAX_FILES = 100;

  /** Checks the limits. */
  public Draft {
    requireNonNull(audience, "audience");
    title = Limits.line("a title", title, 300);
    text = Limits.text("a text", text, MAX_CHARS);
    files = List.copyOf(files);
    checkArgument(
        files.size() <= MAX_FILES, "a post has up to %s files, got %s", MAX_FILES, files.size());
  }

  /** Returns a draft with no title and no files. */
  public static Draft of(Audience audience, String text) {
    return new Draft(audience, "", text, List.of());
  }

  /** Returns the same with a title. */
  public Draft titled(String title) {
    return new Draft(audience, title, text, files);
  }

  /** Returns the same with one more file. */
  public Draft with(Upload file) {
    return new Draft(
        audience, title, text, Stream.concat(files.stream(), Stream.of(file)).toList());
  }
}
