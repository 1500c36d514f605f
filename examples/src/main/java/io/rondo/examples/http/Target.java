package io.rondo.examples.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import io.rondo.core.Bucket;
import io.rondo.core.Node;
import io.rondo.examples.cli.Failure;
import io.vertx.core.http.HttpServerRequest;
import java.net.URLDecoder;
import java.util.List;

/** The key that a path such as {@code /v1/kv/BUCKET/KEY} names. The key may have slashes. */
record Target(Bucket<byte[]> bucket, String key) {
  private static final Splitter SEGMENTS = Splitter.on('/').limit(5);

  /**
   * Reads the request's path. It refuses any parameter but those {@code allowed}, since that is a
   * slip of the pen, or the rest of a key with a question mark in it.
   */
  static Target of(HttpServerRequest request, Node node, String... allowed) {
    List<String> segments = SEGMENTS.splitToList(request.path());
    if (segments.size() < 5 || segments.get(4).isEmpty()) {
      throw Failure.badInput(
          "the path needs a bucket and a key: /v1/%s/BUCKET/KEY", segments.get(2));
    }
    if (request.query() != null
        && (request.params().isEmpty()
            || !List.of(allowed).containsAll(request.params().names()))) {
      throw Failure.badInput(
          "'?%s' means nothing here; in a key, write ? as %%3F", request.query());
    }
    return new Target(node.bucket(decode(segments.get(3)), byte[].class), decode(segments.get(4)));
  }

  /**
   * Unlike a form's decoder it keeps a plus, and does not turn all that is not UTF-8 into one key.
   */
  private static String decode(String segment) {
    byte[] bytes = URLDecoder.decode(segment.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1);
    if (!Utf8.isWellFormed(bytes)) {
      throw Failure.badInput("'%s' is not percent-encoded UTF-8", segment);
    }
    return new String(bytes, UTF_8);
  }
}
