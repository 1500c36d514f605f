package io.rondo.fuzz;

import com.google.common.base.Defaults;
import com.google.common.reflect.Reflection;
import java.util.Map;
import java.util.function.Function;

/** Stands in for what surrounds a decoder. */
public final class Stubs {
  private Stubs() {}

  /** Returns an object whose methods answer by their names, and otherwise do nothing. */
  public static <T> T of(Class<T> type, Map<String, Function<Object[], Object>> answers) {
    return Reflection.newProxy(
        type,
        (self, method, arguments) ->
            answers
                .getOrDefault(
                    method.getName(), any -> Defaults.defaultValue(method.getReturnType()))
                .apply(arguments));
  }
}
