package io.rondo.examples.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Utf8;
import com.google.common.collect.Iterators;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A key's value, or the lack of one, which all its watchers share. It takes room in the budget
 * until the last has let go. Any thread may make one, and then only the server's loop uses it.
 */
final class Event {
  /** A multiple of three, so that the pieces' Base64 joins up. */
  private static final int PIECE_BYTES = 12 << 10;

  private static final int OVERHEAD_BYTES = 128;

  private final byte @Nullable [] value;
  private final boolean text;
  private final Budget budget;
  private int holders = 1;

  /** Throws if the budget has no room. The caller is the first holder. */
  Event(Optional<byte[]> value, Budget budget) {
    this.value = value.orElse(null);
    this.budget = budget;
    budget.take(weight());
    text = value.filter(Utf8::isWellFormed).isPresent();
  }

  int weight() {
    return OVERHEAD_BYTES + (value == null ? 0 : value.length);
  }

  boolean isFound() {
    return value != null;
  }

  boolean hasValueOf(Event other) {
    return Arrays.equals(value, other.value);
  }

  void hold() {
    holders++;
  }

  void letGo() {
    if (--holders == 0) {
      budget.giveBack(weight());
    }
  }

  /** Spells the event a piece at a time, since the whole can be seven times the value. */
  Iterator<byte[]> spell(boolean afterGap) {
    byte[] bytes = value;
    return Iterators.concat(
        literal("data: {\"found\":" + isFound() + ",\"value\":"),
        bytes != null && text ? quoted(bytes, at -> escaped(bytes, at)) : literal("null"),
        literal(",\"base64\":"),
        bytes != null ? quoted(bytes, at -> base64(bytes, at)) : literal("null"),
        literal(",\"afterGap\":" + afterGap + "}\n\n"));
  }

  private static Iterator<byte[]> literal(String text) {
    return Iterators.singletonIterator(text.getBytes(UTF_8));
  }

  private static Iterator<byte[]> quoted(byte[] bytes, IntFunction<byte[]> pieceAt) {
    return Iterators.concat(
        literal("\""),
        IntStream.iterate(0, at -> at < bytes.length, at -> at + PIECE_BYTES)
            .mapToObj(pieceAt)
            .iterator(),
        literal("\""));
  }

  private static byte[] base64(byte[] bytes, int at) {
    return Base64.getEncoder()
        .encode(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + PIECE_BYTES)));
  }

  private static byte[] escaped(byte[] utf8, int at) {
    int from = characterFrom(utf8, at);
    int to = characterFrom(utf8, Math.min(utf8.length, at + PIECE_BYTES));
    return JsonStringEncoder.getInstance().quoteAsUTF8(new String(utf8, from, to - from, UTF_8));
  }

  /** Returns where the first character at or after {@code index} begins. */
  private static int characterFrom(byte[] utf8, int index) {
    int at = index;
    while (at < utf8.length && (utf8[at] & 0xC0) == 0x80) {
      at++;
    }
    return at;
  }
}
