package io.rondo.proxy.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.rondo.proxy.http.End;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SentryTest {
  /** Returns what reaches the site of bytes that come one by one. */
  private static String passed(String sent) {
    StringBuilder seen = new StringBuilder();
    End site =
        new End() {
          @Override
          public void data(ByteBuf bytes) {
            seen.append(bytes.toString(ISO_8859_1));
          }
        };
    Sentry sentry = new Sentry(site, response -> {});
    for (byte each : sent.getBytes(ISO_8859_1)) {
      sentry.data(Unpooled.wrappedBuffer(new byte[] {each}));
    }
    return seen.toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POST / HTTP/1.1",
        "\r\n\n post /h hTtp/1.0",
        "PRI * HTTP/2.0",
        "SSH-2.0 / HTTP/1.1"
      })
  void noRequestLineArrivesWhole(String line) {
    assertThat(passed(line + "\r\n\r\n"))
        .isEqualToIgnoringCase(line.substring(0, line.lastIndexOf('/')));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\26\3\1 http/1.1", "SSH-2.0-OpenSSH\r\nhttp/", "EHLO a\r\nHTTP/"})
  void otherProtocolsPass(String sent) {
    assertThat(passed(sent)).isEqualTo(sent);
  }
}
