package io.rondo.proxy.circuit;

import java.util.Locale;

/** What a node is to a stream of a circuit, which is the name that the stream is opened under. */
public enum Role {
  /** The first relay. The TLS of the nodes' own connection is its layer. */
  ENTRY,
  /** A first relay, as it sends the lists of relays and gateways. */
  LISTS,
  /** Any later relay. */
  MIDDLE,
  /** The gateway. */
  GATEWAY,
  /** The desk that issues tickets. */
  DESK,
  /** The gateway of a hot URL, to its neighbours. */
  SIBLING;

  /** Returns the name of the streams. */
  public String protocol() {
    return "rondo/proxy/" + name().toLowerCase(Locale.ROOT) + "/1";
  }
}
