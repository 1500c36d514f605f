package io.rondo.proxy.circuit;

import static io.rondo.fuzz.Inputs.checkSame;

import io.rondo.core.Encoding;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import io.rondo.proxy.record.Pass;
import io.rondo.proxy.record.Stamp;
import io.rondo.proxy.record.Ticket;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.wire.Wire;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;

/**
 * What builds a circuit and pays for its use is refused as an illegal argument, or is read whole.
 */
public final class LettersFuzz implements Target {
  private final List<Object> letters;

  public LettersFuzz() {
    PublicIdentity someone = Inputs.identity(1).toPublic();
    Charter charter =
        new Charter(
            List.of(someone),
            1,
            Duration.ofDays(1),
            9,
            someone,
            BigInteger.ONE.shiftLeft(Pass.KEY_BITS - 1));
    letters =
        List.of(
            charter,
            new Letters.Handover(List.of(new Stamp("charter", "seal", 1, List.of(new byte[3])))),
            new Letters.Links(List.of(someone.id())),
            new Letters.Extend(someone.id(), Role.GATEWAY, List.of(charter), "seal", List.of()),
            Letters.Verdict.FINE,
            new Letters.Lists(
                List.of(someone.id()),
                List.of(),
                List.of(new Letters.Listed(someone.id(), "offer"))),
            new Offer(List.of(new Offer.Ports(80, 443)), List.of(charter)),
            new Ticket("sealed", 1, "signature"),
            new Ticket.Order(new Pass(new byte[1], new byte[2]), true, "nonce"));
  }

  @Override
  public List<byte[]> seeds() {
    return letters.stream()
        .map(letter -> Inputs.of(letters.indexOf(letter), Encoding.encode(letter)))
        .toList();
  }

  @Override
  public void accept(byte[] input) {
    Class<?> type = letters.get(Inputs.choice(input, letters.size())).getClass();
    Object letter;
    try {
      letter = Wire.decode(Inputs.rest(input), type);
    } catch (IllegalArgumentException refused) {
      return;
    }
    checkSame(
        Encoding.encode(letter),
        Encoding.encode(Wire.unarmour("x", Wire.armour("x", letter), type)));
  }
}
