package io.rondo.proxy.wire;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.rondo.core.Encoding;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Records as CBOR, and as text for files and headers. */
public final class Wire {

  private static final BaseEncoding TEXT = BaseEncoding.base64Url().omitPadding();
  private static final Pattern SPACE = Pattern.compile("(?U)[\\s\\x{FEFF}]+");
  private static final Pattern LABEL = Pattern.compile("(?i)rondo-([a-z]+)-1:");
  private static final int LINE = 76;

  private Wire() {}

  /**
   * Reads what {@link Encoding#encode} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  public static <T> T decode(byte[] bytes, Class<T> type) {
    return Encoding.decode(bytes, type)
        .orElseThrow(() -> new IllegalArgumentException("it is damaged or cut short"));
  }

  /** Returns a record as one word. */
  public static String spell(Object value) {
    return TEXT.encode(Encoding.encode(value));
  }

  /** Reads what {@link #spell} wrote. */
  public static <T> T read(String word, Class<T> type) {
    checkArgument(TEXT.canDecode(word), "it is damaged or cut short");
    return decode(TEXT.decode(word), type);
  }

  /** Returns a record as a labelled text that survives mail and editors. */
  public static String armour(String label, Object value) {
    return "rondo-%s-1:\n%s\n"
        .formatted(label, TEXT.withSeparator("\n", LINE).encode(Encoding.encode(value)));
  }

  /** Reads what {@link #armour} wrote, with any white space. */
  public static <T> T unarmour(String label, String text, Class<T> type) {
    String packed = SPACE.matcher(text).replaceAll("");
    Matcher start = LABEL.matcher(packed);
    checkArgument(start.lookingAt(), "it is not a %s, which starts with rondo-%s-1:", label, label);
    checkArgument(
        Ascii.equalsIgnoreCase(start.group(1), label),
        "it is a %s, not a %s",
        start.group(1),
        label);
    return read(packed.substring(start.end()), type);
  }

  /** Returns the SHA-256 of {@code bytes}, in hexadecimal. */
  public static String digest(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).toString();
  }
}
