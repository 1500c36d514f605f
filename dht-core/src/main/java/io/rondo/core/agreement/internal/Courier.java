package io.rondo.core.agreement.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import io.rondo.core.agreement.raft.LogEntry;
import io.rondo.core.agreement.raft.Message;
import io.rondo.core.identity.NodeId;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Replies;
import io.rondo.core.transport.internal.Reply;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Carries all groups' letters, and keeps the failure detector on the nodes that they come from. */
final class Courier {
  private static final long MAX_PARCEL_BYTES = 4 << 20;
  private static final Duration LINGER = Duration.ofMillis(2);
  private static final Duration RECEIPT_DELAY = Duration.ofMillis(150);
  private static final Duration SEARCH_PAUSE = Duration.ofSeconds(1);

  private final Surroundings around;
  private final Consumer<Letter> onReturned;
  private final Consumer<NodeId> onLost;
  private final ListMultimap<Peer, Letter> control =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final ListMultimap<Peer, Letter> bulk =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final ListMultimap<NodeId, Reply<List<Letter>>> receipts =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final Map<NodeId, Transport.Watch> watches = new HashMap<>();
  private final Set<NodeId> sought = new HashSet<>();
  private final Set<Peer> due = new LinkedHashSet<>();
  private final Alarm overdue;
  private final Alarm lingered;

  Courier(Surroundings around, Consumer<Letter> onReturned, Consumer<NodeId> onLost) {
    this.around = around;
    this.onReturned = onReturned;
    this.onLost = onLost;
    overdue = new Alarm(around.loop(), this::sendAllReceipts);
    lingered = new Alarm(around.loop(), this::flushAll);
  }

  /** A letter that is not urgent waits a moment for others to the same node. */
  void post(Peer to, Letter letter, boolean urgent) {
    if (urgent) {
      due.add(to);
    }
    (letter.message() instanceof Message.Append ? bulk : control).put(to, letter);
  }

  /** Puts off an empty reply until it can share a packet, as nothing waits for it. */
  void oweReceipt(Peer to, Reply<List<Letter>> reply) {
    receipts.put(to.id(), reply);
    overdue.within(RECEIPT_DELAY);
  }

  private void sendAllReceipts() {
    List.copyOf(receipts.keySet()).forEach(this::sendReceipts);
  }

  private void sendReceipts(NodeId to) {
    receipts.removeAll(to).forEach(reply -> reply.succeed(List.of()));
  }

  void flush() {
    control.asMap().forEach((to, letters) -> send(to, Letter.CONTROL, List.copyOf(letters)));
    control.clear();
    for (Peer to : due) {
      if (bulk.containsKey(to)) {
        sendInParcels(to, bulk.removeAll(to));
      }
    }
    due.clear();
    if (!bulk.isEmpty()) {
      lingered.within(LINGER);
    }
  }

  private void flushAll() {
    due.addAll(bulk.keySet());
    flush();
  }

  private void sendInParcels(Peer to, Collection<Letter> letters) {
    List<Letter> parcel = new ArrayList<>();
    long bytes = 0;
    for (Letter letter : letters) {
      if (bytes >= MAX_PARCEL_BYTES) {
        send(to, Letter.BULK, parcel);
        parcel = new ArrayList<>();
        bytes = 0;
      }
      parcel.add(letter);
      for (LogEntry entry : ((Message.Append) letter.message()).entries()) {
        bytes += entry.weight();
      }
    }
    send(to, Letter.BULK, parcel);
  }

  private void send(Peer to, Rpc<List<Letter>, List<Letter>> rpc, List<Letter> letters) {
    Reply<List<Letter>> reply =
        Replies.of(returned -> returned.forEach(onReturned), failure -> search(to.id()));
    sendReceipts(to.id());
    // Two seats on one node are an old one and its replacement, and only one of them is there.
    if (to.id().equals(around.self().id())) {
      around.loop().execute(() -> around.transport().call(to, rpc, letters, reply));
    } else {
      around.transport().call(to, rpc, letters, reply);
    }
  }

  /** A node may have restarted at another address, which the ring knows. */
  private void search(NodeId id) {
    if (!around.stopped().isDone() && sought.add(id)) {
      around.loop().schedule(SEARCH_PAUSE, () -> sought.remove(id));
      around
          .loop()
          .supervise(
              around
                  .lookups()
                  .find(id.position(), false)
                  .thenAccept(found -> around.transport().probe(found.around().self())));
    }
  }

  void watch(Peer peer) {
    NodeId id = peer.id();
    if (!watches.containsKey(id) && !id.equals(around.self().id())) {
      Runnable onBreak =
          () -> {
            watches.remove(id);
            onLost.accept(id);
          };
      watches.put(id, around.transport().watch(peer, onBreak));
    }
  }

  void watchOnly(Set<NodeId> needed) {
    for (NodeId id : List.copyOf(Sets.difference(watches.keySet(), needed))) {
      requireNonNull(watches.remove(id)).cancel();
    }
  }
}
