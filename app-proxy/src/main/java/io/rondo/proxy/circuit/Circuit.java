package io.rondo.proxy.circuit;

import com.google.common.base.Stopwatch;
import io.netty.channel.Channel;
import io.rondo.core.identity.NodeId;
import java.util.List;

/** A finished circuit, at the requester. */
public final class Circuit {
  final Channel channel;
  final Stopwatch age;

  private final List<NodeId> path;
  private final String nonce;
  private final Mux mux;

  Circuit(Channel channel, List<NodeId> path, String nonce, Stopwatch age) {
    this.channel = channel;
    this.age = age;
    this.path = List.copyOf(path);
    this.nonce = nonce;
    mux = Mux.ask(channel);
  }

  /** Returns the relays, and then the last hop. */
  public List<NodeId> path() {
    return path;
  }

  NodeId entry() {
    return path.get(0);
  }

  NodeId end() {
    return path.get(path.size() - 1);
  }

  /** Returns what tickets for this circuit are made out to. */
  public String nonce() {
    return nonce;
  }

  /** Closes it at once. */
  public void close() {
    var unused = channel.close();
  }

  /** Returns the way to ask the last hop. */
  public Mux mux() {
    return mux;
  }
}
