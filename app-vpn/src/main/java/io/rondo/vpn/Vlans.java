package io.rondo.vpn;

import io.rondo.core.error.LimitExceededException;
import io.rondo.core.identity.NodeId;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Who is on which VLAN. Peers swap whole tables, and all end with the newest of each row. */
final class Vlans {
  private static final int USUAL = 1;
  private static final int MAX_ROWS = 2048;
  private static final int ROW_BYTES = NodeId.BYTES + Character.BYTES + Long.BYTES;

  /** Versions wrap round, or a row with the highest one could never be changed again. */
  private static final Comparator<VlanAssignment> AGE =
      Comparator.comparing(VlanAssignment::version, (one, other) -> Long.signum(one - other))
          .thenComparingInt(VlanAssignment::vlan);

  private final Map<NodeId, VlanAssignment> rows = new TreeMap<>();

  int of(NodeId peer) {
    VlanAssignment row = rows.get(peer);
    return row == null ? USUAL : row.vlan();
  }

  List<VlanAssignment> all() {
    return List.copyOf(rows.values());
  }

  VlanAssignment assign(NodeId peer, int vlan) {
    VlanAssignment old = rows.get(peer);
    if (old == null && rows.size() >= MAX_ROWS) {
      throw new LimitExceededException("a LAN has up to " + MAX_ROWS + " VLAN assignments");
    }
    VlanAssignment made = new VlanAssignment(peer, vlan, old == null ? 1 : old.version() + 1);
    merge(made);
    return made;
  }

  void merge(VlanAssignment row) {
    if (rows.size() < MAX_ROWS || rows.containsKey(row.peer())) {
      rows.merge(row.peer(), row, BinaryOperator.maxBy(AGE));
    }
  }

  /** Merges the rows that remain in {@code table}. */
  void merge(ByteBuffer table) {
    byte[] peer = new byte[NodeId.BYTES];
    while (table.remaining() >= ROW_BYTES) {
      table.get(peer);
      merge(new VlanAssignment(NodeId.fromBytes(peer), table.getChar(), table.getLong()));
    }
  }

  byte[] toBytes() {
    ByteBuffer table = ByteBuffer.allocate(rows.size() * ROW_BYTES);
    for (VlanAssignment row : rows.values()) {
      table.put(row.peer().toBytes()).putChar((char) row.vlan()).putLong(row.version());
    }
    return table.array();
  }
}
