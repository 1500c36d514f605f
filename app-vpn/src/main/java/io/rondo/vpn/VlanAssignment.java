package io.rondo.vpn;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.rondo.core.identity.NodeId;

/**
 * That a peer is on a VLAN. One with no assignment is on VLAN 1.
 *
 * @param vlan from 1 to 4094
 * @param version rises with each change for this peer; the later one wins
 */
public record VlanAssignment(NodeId peer, int vlan, long version) {
  private static final int MAX_VLAN = 4094;

  /** Checks the VLAN's number. */
  public VlanAssignment {
    requireNonNull(peer, "peer");
    checkArgument(vlan >= 1 && vlan <= MAX_VLAN, "a VLAN is between 1 and 4094, got %s", vlan);
  }
}
