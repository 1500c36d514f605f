package io.rondo.proxy.local;

import static io.rondo.fuzz.Inputs.checkSame;

import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import java.time.Duration;
import java.util.List;

/** The same tunnel, with the same bytes in it, comes of an input however that is cut. */
public final class SocksFuzz implements Target {
  @Override
  public List<byte[]> seeds() {
    return List.of(
        Inputs.of(0, 5, 1, 0, 5, 1, 0, 3, 11, "example.org", 0, 80, "early bytes"),
        Inputs.of(2, 5, 2, 2, 0, 5, 1, 0, 1, 192, 0, 2, 1, 1, 187),
        Inputs.of(6, 5, 1, 0, 5, 1, 0, 4, 0x20, 1, 0x0d, 0xb8, new byte[11], 1, 0, 80));
  }

  @Override
  public void accept(byte[] input) {
    byte[] stream = Inputs.rest(input);
    checkSame(hear(List.of(stream)), hear(Inputs.pieces(stream, 1 + Inputs.choice(input, 256))));
  }

  private static String hear(List<byte[]> pieces) {
    return Web.hear(
        pieces, (socket, web) -> SocksConnection.serve(socket, web, Duration.ofHours(1)));
  }
}
