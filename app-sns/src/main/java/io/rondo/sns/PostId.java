package io.rondo.sns;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HexFormat;

/**
 * The name of a post or a comment. Ids sort by their time of writing, on the author's clock.
 *
 * @param number the time in milliseconds, above 20 bits that tell simultaneous ones apart
 */
public record PostId(AccountId author, long number) implements Comparable<PostId> {
  private static final int SPARE_BITS = 20;

  /** Refuses a missing author or a negative number. */
  public PostId {
    requireNonNull(author, "author");
    checkArgument(number >= 0, "a post's number is not negative, got %s", number);
  }

  /** Returns the least number of anything written at {@code time}. */
  public static long firstNumberAt(Instant time) {
    return time.toEpochMilli() << SPARE_BITS;
  }

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  public static PostId parse(String text) {
    checkArgument(text.matches("\\p{XDigit}{64}-\\p{XDigit}{16}"), "'%s' is no post's id", text);
    return new PostId(
        AccountId.parse(text.substring(0, 64)), HexFormat.fromHexDigitsToLong(text.substring(65)));
  }

  /** Returns when it was first written. */
  public Instant time() {
    return Instant.ofEpochMilli(number >> SPARE_BITS);
  }

  @Override
  public int compareTo(PostId other) {
    return number != other.number
        ? Long.compare(number, other.number)
        : author.compareTo(other.author);
  }

  @Override
  public String toString() {
    return author + "-" + HexFormat.of().toHexDigits(number);
  }
}
