package io.rondo.vdb.pg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.rondo.vdb.SqlException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** COPY's text and CSV formats. In its CSV, unlike anyone else's, quotes tell text from null. */
final class CopyFormat {
  private static final Pattern WORD = Pattern.compile("(?i)e?'(?:[^']|'')*+'|[^\\s(),]+");
  private static final Pattern ESCAPE =
      Pattern.compile("(?s)\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|(.))");
  private static final String LETTERS = "bfnrtv";
  private static final String CONTROLS = "\b\f\n\r\t\u000b";

  final boolean csv;
  final boolean header;
  private final char delimiter;
  private final String nullText;

  /** Reads the options in their old form or their new. */
  CopyFormat(String options) {
    Map<String, String> given = new HashMap<>();
    Deque<String> words =
        new ArrayDeque<>(WORD.matcher(options).results().map(each -> each.group()).toList());
    while (!words.isEmpty()) {
      String name = Ascii.toLowerCase(words.remove());
      switch (name) {
        case "with" -> {}
        case "csv" -> given.put("format", name);
        case "header", "freeze" ->
            given.put(name, takes(words, "true|on|1|false|off|0") ? words.remove() : "on");
        case "format", "delimiter", "null" -> {
          if (takes(words, "as")) {
            words.remove();
          }
          given.put(name, literal(words.isEmpty() ? "" : words.remove()));
        }
        default -> throw refused("the option " + name);
      }
    }
    String format = Ascii.toLowerCase(given.getOrDefault("format", "text"));
    csv = format.equals("csv");
    if (!csv && !format.equals("text")) {
      throw refused("the format " + format);
    }
    header = given.getOrDefault("header", "off").matches("(?i)true|on|1");
    nullText = given.getOrDefault("null", csv ? "" : "\\N");
    String separator = given.getOrDefault("delimiter", csv ? "," : "\t");
    if (!separator.matches("[^\\\\\"\r\n.a-z0-9]")) {
      throw refused("this delimiter");
    }
    delimiter = separator.charAt(0);
  }

  private static boolean takes(Deque<String> words, String choices) {
    return !words.isEmpty() && Ascii.toLowerCase(words.element()).matches(choices);
  }

  private static String literal(String word) {
    return word.regionMatches(true, 0, "e'", 0, 2)
        ? unescape(Settings.unquote(word.substring(1)))
        : Settings.unquote(word);
  }

  private static SqlException refused(String what) {
    return new SqlException(SqlException.UNSUPPORTED, "COPY does not support " + what);
  }

  String write(List<? extends @Nullable String> cells) {
    StringJoiner row = new StringJoiner(String.valueOf(delimiter), "", "\n");
    for (String cell : cells) {
      row.add(cell == null ? nullText : csv ? quote(cell) : escape(cell));
    }
    return row.toString();
  }

  private String quote(String cell) {
    return cell.equals(nullText)
            || cell.equals("\\.")
            || CharMatcher.anyOf("\"\r\n" + delimiter).matchesAnyOf(cell)
        ? '"' + cell.replace("\"", "\"\"") + '"'
        : cell;
  }

  private String escape(String cell) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < cell.length(); i++) {
      char next = cell.charAt(i);
      int control = CONTROLS.indexOf(next);
      if (control >= 0 || next == '\\' || next == delimiter) {
        out.append('\\');
      }
      out.append(control >= 0 ? LETTERS.charAt(control) : next);
    }
    return nullText.contentEquals(out) ? inOctal(cell) : out.toString();
  }

  /** Spells a text in a way that cannot be taken for the sign of null. */
  private static String inOctal(String cell) {
    StringBuilder out = new StringBuilder();
    for (byte each : cell.getBytes(UTF_8)) {
      out.append("\\%03o".formatted(each));
    }
    return out.toString();
  }

  List<@Nullable String> read(String row) {
    List<@Nullable String> cells = new ArrayList<>();
    boolean inQuotes = false;
    int from = 0;
    for (int at = 0; at <= row.length(); at++) {
      if (at == row.length() || (row.charAt(at) == delimiter && !inQuotes)) {
        String raw = row.substring(from, at);
        cells.add(raw.equals(nullText) ? null : csv ? unquote(raw) : unescape(raw));
        from = at + 1;
      } else if (csv) {
        inQuotes ^= row.charAt(at) == '"';
      } else if (row.charAt(at) == '\\' && at + 1 < row.length()) {
        at++;
      }
    }
    if (inQuotes) {
      throw new SqlException("22P04", "a quote is not closed");
    }
    return cells;
  }

  private static String unquote(String raw) {
    StringBuilder out = new StringBuilder();
    boolean inQuotes = false;
    for (int at = 0; at < raw.length(); at++) {
      if (raw.charAt(at) != '"') {
        out.append(raw.charAt(at));
      } else if (inQuotes && raw.startsWith("\"", at + 1)) {
        out.append(raw.charAt(at++));
      } else {
        inQuotes = !inQuotes;
      }
    }
    return out.toString();
  }

  /** An escape in octal or hex is one byte of UTF-8, so this works on a char for each byte. */
  private static String unescape(String raw) {
    if (raw.indexOf('\\') < 0) {
      return raw;
    }
    String bytes =
        ESCAPE
            .matcher(new String(raw.getBytes(UTF_8), ISO_8859_1))
            .replaceAll(
                escape -> {
                  int code;
                  if (escape.group(1) != null) {
                    code = Integer.parseInt(escape.group(1), 8) & 0xff;
                  } else if (escape.group(2) != null) {
                    code = Integer.parseInt(escape.group(2), 16);
                  } else {
                    int letter = LETTERS.indexOf(escape.group(3));
                    code = letter < 0 ? escape.group(3).charAt(0) : CONTROLS.charAt(letter);
                  }
                  return Matcher.quoteReplacement(Character.toString(code));
                });
    return Message.text(bytes.getBytes(ISO_8859_1));
  }
}
