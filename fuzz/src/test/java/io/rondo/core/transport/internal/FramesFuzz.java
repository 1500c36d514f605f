package io.rondo.core.transport.internal;

import static io.rondo.fuzz.Inputs.check;
import static io.rondo.fuzz.Inputs.checkSame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.fuzz.Inputs;
import io.rondo.fuzz.Line;
import io.rondo.fuzz.Stubs;
import io.rondo.fuzz.Target;
import io.rondo.fuzz.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A connection does the same however its bytes are cut, ends every call, and leaks no buffer. */
@SuppressWarnings("FutureReturnValueIgnored") // A stub returns its future as an Object.
public final class FramesFuzz implements Target {
  private static final Rpc<Address, Address> ECHO =
      Rpc.control("echo/1", Address.class, Address.class);
  private static final Peer SELF = new Peer(Inputs.identity(1).id(), new Address("here", 1), 1);
  private static final Peer OTHER = new Peer(Inputs.identity(2).id(), new Address("there", 1), 1);
  private static final int CALLS = 2;

  @Override
  public List<byte[]> seeds() {
    byte[] hello =
        frame(
            Frames.HELLO,
            out -> out.writeShort(Frames.VERSION).writeLong(7).writeBytes(OTHER.toBytes()));
    byte[] request =
        frame(
            Frames.REQUEST,
            out -> ECHO.request().write(SELF.address(), out.writeInt(1).writeLong(ECHO.id())));
    return List.of(
        Inputs.of(3, hello, frame(Frames.PING, out -> {}), request, frame(Frames.PONG, out -> {})),
        Inputs.of(
            9,
            hello,
            request,
            frame(Frames.REPLY, out -> ECHO.reply().write(SELF.address(), out.writeInt(0))),
            frame(
                Frames.FAILURE,
                out -> Frames.writeFailure(new OverloadedException("no"), out.writeInt(1)))),
        Inputs.of(
            0,
            hello,
            frame(Frames.PART, out -> out.writeBytes(request, 4, 9)),
            frame(Frames.LAST_PART, out -> out.writeBytes(request, 13, request.length - 13))));
  }

  private static byte[] frame(byte kind, Consumer<ByteBuf> body) {
    ByteBuf out = Unpooled.buffer().writeInt(0).writeByte(kind);
    body.accept(out);
    return ByteBufUtil.getBytes(out.setInt(0, out.writerIndex() - Integer.BYTES));
  }

  @Override
  public void accept(byte[] input) {
    byte[] stream = Inputs.rest(input);
    checkSame(hear(List.of(stream)), hear(Inputs.pieces(stream, 1 + Inputs.choice(input, 256))));
  }

  private static List<Object> hear(List<byte[]> pieces) {
    UnpooledByteBufAllocator buffers = new UnpooledByteBufAllocator(false, true, true);
    Turns loop = new Turns();
    Line line = new Line(OTHER.id());
    Sockets sockets =
        Stubs.of(
            Sockets.class,
            Map.of(
                "allocator",
                none -> buffers,
                "connect",
                to -> CompletableFuture.completedFuture(line)));
    Transport transport = new Transport(SELF, loop, sockets);
    List<Object> heard = new ArrayList<>();
    List<Object> outcomes = new ArrayList<>();
    transport.handle(
        ECHO,
        (from, address, reply) -> {
          heard.add(address);
          reply.succeed(address);
        });
    for (int i = 0; i < CALLS; i++) {
      transport.call(
          OTHER,
          ECHO,
          SELF.address(),
          Replies.of(outcomes::add, failure -> outcomes.add(failure.getClass())));
    }
    loop.run();
    for (byte[] piece : pieces) {
      line.deliver(buffers.heapBuffer(piece.length).writeBytes(piece));
      loop.run();
    }
    heard.add(line.isClosed());
    line.hangUp();
    loop.run();
    check(outcomes.size() == CALLS, "every call ends once");
    check(
        buffers.metric().usedHeapMemory() + buffers.metric().usedDirectMemory() == 0,
        "every buffer is released");
    return List.of(heard, outcomes);
  }
}
