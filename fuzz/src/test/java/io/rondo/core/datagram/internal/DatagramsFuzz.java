package io.rondo.core.datagram.internal;

import static io.rondo.fuzz.Inputs.check;
import static io.rondo.fuzz.Inputs.checkSame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Target;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Datagrams, each after its length in a byte. Only what was sealed is opened, and only once. */
public final class DatagramsFuzz implements Target {
  private static final byte[] KEY = new byte[Keys.KEY_BYTES];
  private static final List<Packet.Kind> KINDS = List.of(Packet.Kind.values());

  private final byte[] plain = new byte[Packet.MAX_SEALED_BYTES];

  private static byte[] message(long counter) {
    return Inputs.of(("message " + counter).repeat(3));
  }

  @Override
  public List<byte[]> seeds() {
    Keys sender = new Keys(1, 2, KEY, KEY, 0);
    List<byte[]> seeds = new ArrayList<>();
    for (int i = 0; i < KINDS.size(); i++) {
      Packet packet = sender.next(KINDS.get(i), message(i).length, i + 1);
      byte[] sealed = new byte[packet.sealedBytes()];
      sender.seal(packet, message(i), 0, sealed, 0);
      byte[] all = {};
      for (int piece = 0; piece < packet.pieces(); piece++) {
        int from = packet.offset(piece);
        byte[] body = Arrays.copyOfRange(sealed, from, from + packet.length(piece));
        all = Inputs.of(all, Packet.HEADER_BYTES + body.length, headerOf(packet, piece), body);
      }
      seeds.add(all);
    }
    return seeds;
  }

  private static byte[] headerOf(Packet packet, int piece) {
    byte[] header = new byte[Packet.HEADER_BYTES];
    packet.write(piece, ByteBuffer.wrap(header));
    return header;
  }

  @Override
  public void accept(byte[] input) {
    Keys keys = new Keys(2, 1, KEY, KEY, 0);
    Assembler assembler = new Assembler();
    Set<Long> opened = new HashSet<>();
    for (ByteBuf in = Unpooled.wrappedBuffer(input); in.isReadable(); ) {
      ByteBuf datagram = in.readSlice(Math.min(in.readUnsignedByte(), in.readableBytes()));
      Packet packet = Packet.read(datagram);
      if (packet == null) {
        continue;
      }
      checkSame(
          ByteBufUtil.getBytes(datagram, 0, Packet.HEADER_BYTES), headerOf(packet, packet.piece()));
      byte[] sealed = assembler.add(packet, datagram);
      if (sealed != null && keys.open(packet, sealed, plain)) {
        check(opened.add(packet.counter()), "a message is opened once");
        checkSame(KINDS.get((int) packet.counter()), packet.kind());
        checkSame(
            message(packet.counter()),
            Arrays.copyOf(plain, packet.sealedBytes() - Packet.TAG_BYTES));
      }
    }
  }
}
