package io.rondo.sns.web;

import com.google.common.net.InetAddresses;
import io.rondo.core.Node;
import io.rondo.core.transport.Peer;
import io.rondo.sns.web.view.Holders;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Follows how many computers hold the network's data, so that no page waits for a walk. */
final class Copies {
  private final Seat seat;
  private final Runnable onChange;
  private final AtomicBoolean walking = new AtomicBoolean();
  private volatile Holders holders = Holders.UNKNOWN;

  Copies(Seat seat, Runnable onChange) {
    this.seat = seat;
    this.onChange = onChange;
  }

  Holders holders() {
    return holders;
  }

  void count() {
    seat.node().filter(node -> !walking.getAndSet(true)).ifPresent(this::walk);
  }

  private void walk(Node node) {
    var unused = node.members().exceptionally(failure -> List.of()).thenAccept(this::note);
  }

  private void note(List<Peer> members) {
    Holders found =
        new Holders(
            members.size(), !members.isEmpty() && members.stream().allMatch(Copies::isLocal));
    boolean changed = !found.equals(holders);
    holders = found;
    walking.set(false);
    if (changed) {
      onChange.run();
    }
  }

  private static boolean isLocal(Peer member) {
    String host = member.address().host();
    return InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress();
  }
}
