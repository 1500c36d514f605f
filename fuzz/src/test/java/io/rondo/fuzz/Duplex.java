package io.rondo.fuzz;

import static io.rondo.fuzz.Inputs.check;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** One of the proxy's sockets, in memory, which knows whether its buffers were released. */
public final class Duplex extends EmbeddedChannel implements DuplexChannel {
  private final UnpooledByteBufAllocator buffers = new UnpooledByteBufAllocator(false, true);
  private boolean outputShut;

  public Duplex() {
    config().setAllocator(buffers);
  }

  public void deliver(byte[] bytes) {
    if (isOpen()) {
      writeInbound(buffers.heapBuffer(bytes.length).writeBytes(bytes));
    }
  }

  public void hangUp() {
    finishAndReleaseAll();
    check(
        buffers.metric().usedHeapMemory() + buffers.metric().usedDirectMemory() == 0,
        "every buffer is released");
  }

  @Override
  protected void handleOutboundMessage(Object message) {
    ReferenceCountUtil.release(message);
  }

  @Override
  protected SocketAddress localAddress0() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 8118);
  }

  @Override
  public boolean isInputShutdown() {
    return !isOpen();
  }

  @Override
  public ChannelFuture shutdownInput() {
    return shutdownInput(newPromise());
  }

  @Override
  public ChannelFuture shutdownInput(ChannelPromise promise) {
    return promise.setSuccess();
  }

  @Override
  public boolean isOutputShutdown() {
    return outputShut;
  }

  @Override
  public ChannelFuture shutdownOutput() {
    return shutdownOutput(newPromise());
  }

  @Override
  public ChannelFuture shutdownOutput(ChannelPromise promise) {
    outputShut = true;
    return promise.setSuccess();
  }

  @Override
  public boolean isShutdown() {
    return !isOpen();
  }

  @Override
  public ChannelFuture shutdown() {
    return close();
  }

  @Override
  public ChannelFuture shutdown(ChannelPromise promise) {
    return close(promise);
  }
}
