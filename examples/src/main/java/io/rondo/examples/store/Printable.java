package io.rondo.examples.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The forms in which a value's bytes can be shown. Both are null where there is no value. */
record Printable(@Nullable String text, @Nullable String base64) {
  /** The text is null unless the bytes are UTF-8. */
  static Printable of(byte @Nullable [] value) {
    return value == null
        ? new Printable(null, null)
        : new Printable(
            Utf8.isWellFormed(value) ? new String(value, UTF_8) : null,
            Base64.getEncoder().encodeToString(value));
  }
}
