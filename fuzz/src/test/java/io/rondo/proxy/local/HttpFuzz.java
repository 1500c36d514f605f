package io.rondo.proxy.local;

import static io.rondo.fuzz.Inputs.checkSame;

import io.rondo.fuzz.Inputs;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The same requests come of an input however it is cut, and a gateway reads each as it was sent.
 */
public final class HttpFuzz implements io.rondo.fuzz.Target {
  private static final String GET =
      "GET http://example.org/a?b#c HTTP/1.1\r\nHost: example.org\r\n";
  private static final String POST = "POST http://[2001:db8::1]:81 HTTP/1.1\r\n";

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            GET + "Connection: keep-alive, x\r\nX: y\r\n\r\n" + GET + "\r\n",
            GET + "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\nframe",
            POST + "Content-Length: 5\r\nExpect: 100-continue\r\n\r\nhello" + GET + "\r\n",
            POST
                + "Transfer-Encoding: chunked\r\n\r\n5;a=b\r\nhello\r\n0\r\nT: u\r\n\r\n"
                + GET
                + "\r\n",
            "CONNECT example.org:443 HTTP/1.1\r\n\r\nearly bytes",
            "HEAD /proxy.pac HTTP/1.0\r\n\r\n",
            "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        .map(text -> Inputs.of(6, text))
        .toList();
  }

  @Override
  public void accept(byte[] input) {
    byte[] stream = Inputs.rest(input);
    checkSame(hear(List.of(stream)), hear(Inputs.pieces(stream, 1 + Inputs.choice(input, 256))));
  }

  private static String hear(List<byte[]> pieces) {
    return Web.hear(
        pieces,
        (socket, web) ->
            HttpConnection.serve(socket, web, new Pages(() -> ""), Duration.ofHours(1), null));
  }
}
