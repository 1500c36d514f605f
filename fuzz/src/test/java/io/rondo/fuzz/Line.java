package io.rondo.fuzz;

import io.netty.buffer.ByteBuf;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.internal.Sockets;

/** A node's socket, whose other end sends what it is told to and reads nothing. */
public final class Line implements Sockets.Socket {
  private final NodeId remoteId;
  private Sockets.Receiver receiver;
  private boolean closed;

  public Line(NodeId remoteId) {
    this.remoteId = remoteId;
  }

  public void deliver(ByteBuf bytes) {
    if (closed) {
      bytes.release();
    } else {
      receiver.onBytes(bytes);
    }
  }

  public void hangUp() {
    receiver.onClosed();
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public NodeId remoteId() {
    return remoteId;
  }

  @Override
  public void start(Sockets.Receiver receiver) {
    this.receiver = receiver;
  }

  @Override
  public void write(ByteBuf bytes) {
    bytes.release();
  }

  @Override
  public boolean isWritable() {
    return true;
  }

  @Override
  public void close() {
    closed = true;
  }
}
