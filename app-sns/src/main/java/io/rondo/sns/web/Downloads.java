package io.rondo.sns.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rondo.sns.Upload;
import io.rondo.sns.web.view.Links;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Serves members' files so that nothing in them runs. What a file is called, or is said to be,
 * counts for nothing: one that starts as a raster picture is shown, and any other is saved.
 */
final class Downloads {
  static final String OPAQUE = "application/octet-stream";

  private static final int SIGNATURE_BYTES = 12;
  private static final Map<String, Pattern> PICTURES =
      Map.of(
          "image/png", Pattern.compile("\\x89PNG"),
          "image/jpeg", Pattern.compile("\\xff\\xd8\\xff"),
          "image/gif", Pattern.compile("GIF8[79]a"),
          "image/webp", Pattern.compile("(?s)RIFF....WEBP"));

  private Downloads() {}

  static String typeOf(byte[] content) {
    String start = new String(content, 0, Math.min(content.length, SIGNATURE_BYTES), ISO_8859_1);
    return PICTURES.entrySet().stream()
        .filter(type -> type.getValue().matcher(start).lookingAt())
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(OPAQUE);
  }

  static void send(HttpServerResponse response, Upload file) {
    describe(response, file.name(), typeOf(file.content())).end(Buffer.buffer(file.content()));
  }

  static HttpServerResponse describe(HttpServerResponse response, String name, String type) {
    return response
        .putHeader("Content-Type", type)
        .putHeader(
            "Content-Disposition",
            (type.equals(OPAQUE) ? "attachment" : "inline")
                + "; filename*=UTF-8''"
                + Links.escape(name))
        .putHeader(
            "Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox");
  }
}
