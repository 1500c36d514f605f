package io.rondo.examples.http;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import java.time.Duration;
import java.util.StringJoiner;

/** Writes Prometheus's text format, version 0.0.4. */
final class Exposition {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final Escaper LABEL =
      Escapers.builder()
          .addEscape('\\', "\\\\")
          .addEscape('"', "\\\"")
          .addEscape('\n', "\\n")
          .build();

  private final StringBuilder text = new StringBuilder();

  /** Starts a family, whose samples must follow at once. A counter's name says that it is one. */
  void family(String name, String help) {
    family(name, name.endsWith("_total") ? "counter" : "gauge", help);
  }

  void family(String name, String type, String help) {
    text.append("# HELP %s %s\n# TYPE %s %s\n".formatted(name, help, name, type));
  }

  /** Adds a sample, with the names and values of its labels in turn. */
  void sample(String name, Number value, String... labels) {
    StringJoiner pairs = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (int i = 0; i < labels.length; i += 2) {
      pairs.add(labels[i] + "=\"" + LABEL.escape(labels[i + 1]) + '"');
    }
    text.append(name).append(pairs).append(' ').append(value).append('\n');
  }

  /** Adds a family of one sample. */
  void single(String name, Number value, String help) {
    family(name, help);
    sample(name, value);
  }

  static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
