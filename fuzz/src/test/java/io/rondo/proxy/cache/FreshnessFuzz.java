package io.rondo.proxy.cache;

import static io.rondo.fuzz.Inputs.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.handler.codec.http.HttpHeaders;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import io.rondo.proxy.http.Fields;
import java.util.List;

/** A site's caching headers, a line each. None is refused, and no number in them overflows. */
public final class FreshnessFuzz implements Target {
  private static final List<String> NAMES =
      List.of("Cache-Control", "Age", "Date", "Expires", "Last-Modified", "Vary");
  private static final long NOW = 1_900_000_000_000L;

  @Override
  public List<byte[]> seeds() {
    String date = "Sun, 17 Mar 2030 17:46:40 GMT\n";
    return List.of(
        Inputs.of(
            "max-age=60, s-maxage=\"9\", x=\"a,\\\"\", stale-if-error=5, min-fresh=1\n3\n" + date),
        Inputs.of(
            "public, max-stale, no-cache, private, must-understand\n0\n"
                + date.repeat(3)
                + "Accept"));
  }

  @Override
  public void accept(byte[] input) {
    HttpHeaders headers = Fields.empty();
    List<String> lines = new String(input, ISO_8859_1).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).isEmpty()) {
        headers.add(NAMES.get(i % NAMES.size()), lines.get(i));
      }
    }
    Freshness freshness = Freshness.of(200, headers, NOW, NOW);
    check(freshness.lifetime() >= 0 && freshness.born() <= NOW, "no time runs backwards");
    check(
        !freshness.allowsStoring(200, headers) || !freshness.directives().has("private"),
        "what is private is not kept");
    check(
        !freshness.satisfies(Directives.ofRequest(headers), Long.MAX_VALUE / 2),
        "nothing lasts for ever");
  }
}
