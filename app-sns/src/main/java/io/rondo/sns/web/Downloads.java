package io.rondo.sns.web;

import com.google.common.net.PercentEscaper;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Serves members' files so that nothing in them runs. What a file is called, or is said to be,
 * counts for nothing: one that starts as a raster picture is shown, and any other is saved.
 */
final class Downloads {
  private static final int SIGNATURE_BYTES = 12;
  private static final Map<String, Pattern> PICTURES =
      Map.of(
          "image/png", Pattern.compile("\\x89PNG"),
          "image/jpeg", Pattern.compile("\\xff\\xd8\\xff"),
          "image/gif", Pattern.compile("GIF8[79]a"),
          "image/webp", Pattern.compile("(?s)RIFF....WEBP"));
  private static final PercentEscaper FILE_NAME = new PercentEscaper("-._", false);

  private Downloads() {}

  static Optional<String> pictureType(byte[] bytes) {
    String start =
        new String(bytes, 0, Math.min(bytes.length, SIGNATURE_BYTES), StandardCharsets.ISO_8859_1);
    return PICTURES.entrySet().stream()
        .filter(type -> type.getValue().matcher(start).lookingAt())
        .map(Map.Entry::getKey)
        .findAny();
  }

  static void send(RoutingContext context, String name, byte[] bytes) {
    Optional<String> picture = pictureType(bytes);
    context
        .response()
        .putHeader("Content-Type", picture.orElse("application/octet-stream"))
        .putHeader(
            "Content-Disposition",
            (picture.isPresent() ? "inline" : "attachment")
                + "; filename*=UTF-8''"
                + FILE_NAME.escape(name))
        .putHeader("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
        .end(Buffer.buffer(bytes));
  }
}
