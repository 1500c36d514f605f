package io.rondo.examples.cli;

import com.fasterxml.jackson.databind.ObjectMapper;

/** Apart from {@link Terminal}, so that only commands that print JSON pay for loading it. */
public final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  /** Returns a record or a map as JSON, on one line. */
  public static String of(Object result) {
    return MAPPER.valueToTree(result).toString();
  }
}
