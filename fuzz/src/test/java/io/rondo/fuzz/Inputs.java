package io.rondo.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/** Builds inputs, takes them apart, and judges outcomes. An input's first byte is a choice. */
public final class Inputs {
  private Inputs() {}

  /** Joins arrays, texts of a byte a character, and numbers of one byte. */
  public static byte[] of(Object... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object part : parts) {
      if (part instanceof Integer number) {
        out.write(number);
      } else {
        out.writeBytes(part instanceof byte[] bytes ? bytes : part.toString().getBytes(ISO_8859_1));
      }
    }
    return out.toByteArray();
  }

  /** Returns the choice that an input makes, from 0 to below {@code count}. */
  public static int choice(byte[] input, int count) {
    return input.length == 0 ? 0 : Byte.toUnsignedInt(input[0]) % count;
  }

  /** Returns what follows the choice. */
  public static byte[] rest(byte[] input) {
    return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
  }

  /** Cuts bytes up, as a network may. */
  public static List<byte[]> pieces(byte[] bytes, int size) {
    List<byte[]> pieces = new ArrayList<>();
    for (int at = 0; at < bytes.length; at += size) {
      pieces.add(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + size)));
    }
    return pieces;
  }

  /** Returns the same secret in every run, so that a finding can be replayed. */
  public static Secret secret(int number) {
    return Secret.generate(new SplittableRandom(number));
  }

  public static Identity identity(int number) {
    return Identity.of(secret(number));
  }

  /** Throws an error, which no decoder takes for a refusal, unless {@code promise} holds. */
  public static void check(boolean holds, String promise) {
    if (!holds) {
      throw new AssertionError("not true: " + promise);
    }
  }

  public static void checkSame(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) {
      throw new AssertionError(
          "they differ: " + Arrays.deepToString(new Object[] {expected, actual}));
    }
  }
}
