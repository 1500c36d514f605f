package io.rondo.core.datagram.internal;

import static io.rondo.fuzz.Inputs.check;
import static io.rondo.fuzz.Inputs.checkSame;

import io.netty.buffer.Unpooled;
import io.rondo.core.transport.Address;
import io.rondo.fuzz.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** An answer is short, tells the sender's address, and is never answered in its turn. */
public final class StunFuzz implements Target {
  private static final List<Address> SENDERS =
      List.of(new Address("192.0.2.1", 32853), new Address("2001:db8::1", 1));
  private static final int MAX_ANSWER_BYTES = 48;

  @Override
  public List<byte[]> seeds() {
    byte[] request = Stun.request(new Stun.Transaction(1, 2));
    List<byte[]> seeds = new ArrayList<>(List.of(request));
    SENDERS.forEach(from -> seeds.add(Stun.respond(ByteBuffer.wrap(request), from).orElseThrow()));
    return seeds;
  }

  @Override
  public void accept(byte[] input) {
    if (!Stun.isStun(Unpooled.wrappedBuffer(input))) {
      return;
    }
    Stun.readAnswer(ByteBuffer.wrap(input)).ifPresent(answer -> Greeting.isUsable(answer.mapped()));
    for (Address from : SENDERS) {
      Stun.respond(ByteBuffer.wrap(input), from).ifPresent(answer -> checkAnswer(answer, from));
    }
  }

  private static void checkAnswer(byte[] answer, Address to) {
    check(Stun.isStun(Unpooled.wrappedBuffer(answer)), "an answer is STUN");
    check(answer.length <= MAX_ANSWER_BYTES, "an answer is short");
    check(Stun.respond(ByteBuffer.wrap(answer), to).isEmpty(), "an answer gets none");
    Stun.readAnswer(ByteBuffer.wrap(answer)).ifPresent(read -> checkSame(to, read.mapped()));
  }
}
