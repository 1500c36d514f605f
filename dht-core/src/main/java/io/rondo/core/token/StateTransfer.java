package io.rondo.core.token;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import io.rondo.core.async.Futures;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnavailableException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.token.Channel.Delivery;
import io.rondo.core.transport.internal.Cbor;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gives all members of a view the same state to start it from.
 *
 * <p>Members that have passed through the same views have delivered the same messages, so a hash of
 * those views, the lineage, stands for a member's state. Each view starts with all telling theirs.
 * If they differ, one member of the prevailing lineage multicasts its state, and the others adopt
 * both. Until then a replica hears nothing of the view. If the view ends first, one that has had a
 * state goes on with that, and a joiner goes on waiting.
 */
public final class StateTransfer implements Channel.Listener {
  /** The state that is kept alike. */
  public interface Replica {
    /** Keeps back all that is delivered from now on, and sets aside what is kept back already. */
    void hold();

    /** Passes on what was set aside. */
    void catchUp();

    /** Passes on what was kept back. */
    void release();

    /** Returns the state from before the hold, in a future that completes on the loop. */
    CompletableFuture<byte[]> snapshot();

    /** Replaces the state from before the hold, and drops what was set aside. */
    void restore(byte[] state);

    /** Learns that the state cannot be had. */
    void fail(RondoException cause);
  }

  /**
   * What a member has.
   *
   * @param messages how many have gone into it
   */
  private record Claim(Grade grade, long lineage, long messages) {}

  /** What a state is worth. A later one prevails. */
  private enum Grade {
    /** The member keeps none. */
    NONE,
    /** It has not been any view's, or it has given way. */
    UNSETTLED,
    /** It has been a view's, but no message has gone into it. */
    UNUSED,
    USED
  }

  private static final Cbor<Claim> CLAIM = new Cbor<>(Claim.class);

  // After its claim, a member sends nothing but a state or an excuse, each behind one of these.
  private static final byte STATE = 0;
  private static final byte EXCUSE = 1;

  private final Channels group;
  private final Channel channel;
  private final @Nullable Replica replica;
  private final Map<NodeId, Claim> claims = new LinkedHashMap<>();
  private @Nullable View view;
  private @Nullable Claim awaited;
  private long lineage;
  private long messages;
  private boolean settled;
  private boolean joining = true;

  /** Opens its channel, which must come before those that feed {@code replica}, if there is one. */
  public StateTransfer(Channels group, @Nullable Replica replica) {
    this.group = group;
    this.replica = replica;
    lineage = group.loop().random().nextLong();
    channel = group.open("token/state", this);
  }

  /** Counts a message that goes into the state. */
  public void count() {
    messages++;
  }

  @Override
  public void onView(View next) {
    if (next.transitional()) {
      return;
    }
    view = next;
    claims.clear();
    awaited = null;
    lineage = 31 * lineage + next.id().nonce();
    if (replica != null) {
      if (!joining) {
        replica.release();
      }
      replica.hold();
    }
    channel.multicast(CLAIM.toBytes(new Claim(grade(), lineage, messages)), Delivery.IN_VIEW);
  }

  private Grade grade() {
    if (replica == null) {
      return Grade.NONE;
    }
    return !settled ? Grade.UNSETTLED : messages == 0 ? Grade.UNUSED : Grade.USED;
  }

  @Override
  public void onMulticast(NodeId sender, byte[] message) {
    if (replica == null || view == null) {
      return;
    }
    if (!claims.containsKey(sender)) {
      claims.put(sender, CLAIM.fromBytes(message));
      if (claims.size() == view.members().size()) {
        decide(replica, view);
      }
    } else if (awaited != null && message[0] == STATE) {
      lineage = awaited.lineage;
      // Those of this view are kept back, and will go into the new state.
      messages += awaited.messages - requireNonNull(claims.get(group.self())).messages;
      settled = true;
      joining = false;
      replica.restore(Arrays.copyOfRange(message, 1, message.length));
      replica.release();
    } else if (awaited != null) {
      replica.fail(
          new UnavailableException(
              "%s cannot give the group's state: %s"
                  .formatted(
                      sender.abbreviated(), new String(message, 1, message.length - 1, UTF_8))));
    }
  }

  private void decide(Replica own, View present) {
    Map.Entry<NodeId, Claim> donor =
        Collections.max(
            claims.entrySet(),
            Map.Entry.comparingByValue(
                Comparator.comparing(Claim::grade)
                    .thenComparingLong(this::holdersOf)
                    .thenComparingLong(Claim::messages)));
    Claim best = donor.getValue();
    settled = best.lineage == lineage;
    if (!settled) {
      awaited = best;
      return;
    }
    joining = false;
    own.catchUp();
    if (donor.getKey().equals(group.self())
        && claims.values().stream()
            .anyMatch(claim -> claim.grade != Grade.NONE && claim.lineage != lineage)) {
      group
          .loop()
          .supervise(
              own.snapshot()
                  .handle(StateTransfer::offer)
                  .thenAccept(offer -> give(present, offer)));
    }
    own.release();
  }

  private long holdersOf(Claim claim) {
    return claims.values().stream().filter(other -> other.lineage == claim.lineage).count();
  }

  private static byte[] offer(byte[] state, @Nullable Throwable failure) {
    return failure == null
        ? Bytes.concat(new byte[] {STATE}, state)
        : Bytes.concat(new byte[] {EXCUSE}, Futures.cause(failure).toString().getBytes(UTF_8));
  }

  private void give(View wanting, byte[] offer) {
    if (wanting.equals(view)) {
      channel.multicast(offer, Delivery.IN_VIEW);
    }
  }
}
