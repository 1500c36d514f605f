package io.rondo.sns.web;

import io.rondo.core.Node;
import io.rondo.sns.Invitation;
import java.io.IOException;

/**
 * How a device reaches its network. A {@link Seat} calls it from one thread at a time, and leaves
 * the node open.
 */
public interface Uplink {
  /** Returns a ready node on the network that the device knows, or else on a new one. */
  Node connect() throws IOException;

  /**
   * Returns a ready node on the network that another device's {@link #wayIn} describes.
   *
   * @param share whether the user is willing that the device listens for others and keeps copies
   */
  Node enter(String wayIn, boolean share) throws IOException;

  /** Says whether a way in also certifies the machine that takes it, which then needs a name. */
  default boolean enrols() throws IOException {
    return false;
  }

  /**
   * Returns the {@link Invitation#wayIn} for one more device.
   *
   * @param machine the name of its machine if this uplink {@link #enrols}, and otherwise empty
   */
  String wayIn(String machine) throws IOException;

  /** Returns the uplink of a node that its application runs, as all the club's devices' do. */
  static Uplink of(Node node) {
    return new Uplink() {
      @Override
      public Node connect() {
        return node;
      }

      @Override
      public Node enter(String wayIn, boolean share) {
        return node;
      }

      @Override
      public String wayIn(String machine) {
        return "";
      }
    };
  }
}
