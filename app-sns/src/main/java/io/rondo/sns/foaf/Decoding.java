package io.rondo.sns.foaf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a file into text. The parsers are not left to do it, because they put U+FFFD in a name for
 * bytes that they cannot decode.
 */
final class Decoding {
  private static final int HEAD_BYTES = 1024;
  private static final Pattern DECLARATION =
      Pattern.compile("\\s*<\\?xml\\s[^>]*?encoding\\s*=\\s*[\"']([\\w.:-]+)[\"']");

  /** Files that declare the first are written in the second, and browsers read them so. */
  private static final Map<String, String> SUPERSETS =
      Map.of("Shift_JIS", "windows-31j", "EUC-JP", "x-eucJP-Open", "ISO-8859-1", "windows-1252");

  private Decoding() {}

  static String textOf(byte[] file) {
    Charset charset = charsetOf(file);
    ByteBuffer bytes = ByteBuffer.wrap(file);
    try {
      String text = charset.newDecoder().decode(bytes).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      String sound = new String(file, 0, bytes.position(), charset);
      throw new FoafException(
          "line %d is not in %s; save the file as UTF-8"
              .formatted(1 + CharMatcher.is('\n').countIn(sound), charset),
          e);
    }
  }

  private static Charset charsetOf(byte[] file) {
    String head = new String(file, 0, Math.min(file.length, HEAD_BYTES), ISO_8859_1);
    if (head.startsWith("\u00FE\u00FF") || head.startsWith("\u00FF\u00FE")) {
      return UTF_16;
    }
    Matcher declared = DECLARATION.matcher(head);
    if (!declared.lookingAt()) {
      return UTF_8;
    }
    try {
      String name = Charset.forName(declared.group(1)).name();
      // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
      return name.startsWith("UTF-") ? UTF_8 : Charset.forName(SUPERSETS.getOrDefault(name, name));
    } catch (IllegalArgumentException e) {
      throw new FoafException("the file declares an unknown encoding, " + declared.group(1), e);
    }
  }
}
