package io.rondo.proxy.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import io.rondo.core.Encoding;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.identity.Identity;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The desk's leave for one write, or for tunnels, on one circuit.
 *
 * @param sealed the buyer's pseudonym, which only the desk can read and which differs every time
 * @param expires in seconds of the epoch
 */
public record Ticket(String sealed, long expires, String signature) {
  /** The header in which the desk answers. */
  public static final String FIELD = "Ticket";

  private static final String PURPOSE = "rondo proxy ticket";
  private static final Duration LIFETIME = Duration.ofMinutes(15);
  private static final BaseEncoding TEXT = BaseEncoding.base64();

  /** What a user sends to the desk, through a circuit. */
  public record Order(Pass pass, boolean forTunnels, String nonce) {}

  /** Makes out a ticket. */
  public static Ticket issue(Identity desk, Charter charter, Order order, Instant now) {
    String sealed =
        TEXT.encode(
            charter.desk().seal(PURPOSE.getBytes(UTF_8), order.pass().pseudonym().getBytes(UTF_8)));
    long expires = now.plus(LIFETIME).getEpochSecond();
    byte[] terms = terms(sealed, expires, order.forTunnels(), order.nonce());
    return new Ticket(sealed, expires, TEXT.encode(desk.sign(PURPOSE, terms)));
  }

  /** Reads a ticket as a request carries it. */
  public static Ticket parse(String word) {
    return Wire.read(word, Ticket.class);
  }

  private static byte[] terms(String sealed, long expires, boolean forTunnels, String nonce) {
    return Encoding.encode(List.of(sealed, expires, forTunnels, nonce));
  }

  /** Says whether the charter's desk made it out for this use on the circuit with this nonce. */
  public boolean isFor(Charter charter, boolean forTunnels, String nonce, Instant now) {
    return now.getEpochSecond() <= expires
        && charter
            .desk()
            .signingKey()
            .verifies(PURPOSE, terms(sealed, expires, forTunnels, nonce), TEXT.decode(signature));
  }

  /** Returns the buyer's pseudonym. */
  public String pseudonym(Identity desk) {
    try {
      return new String(desk.open(PURPOSE.getBytes(UTF_8), TEXT.decode(sealed)), UTF_8);
    } catch (InvalidRecordException e) {
      throw new IllegalArgumentException("the ticket is not of this desk", e);
    }
  }
}
