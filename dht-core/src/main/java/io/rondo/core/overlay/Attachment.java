package io.rondo.core.overlay;

import io.rondo.core.identity.NodeId;
import io.rondo.core.routing.internal.Found;
import io.rondo.core.routing.internal.Lookups;
import io.rondo.core.runtime.Alarm;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Transport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Keeps a client connected to the members where others will look for it. */
public final class Attachment {
  static final int RELAYS = 2;
  private static final Duration REFRESH = Duration.ofSeconds(5);
  private static final Duration AFTER_FAILURE = Duration.ofMillis(250);

  private final Transport transport;
  private final Lookups lookups;
  private final Alarm refresher;
  private List<Transport.Watch> watches = List.of();
  private boolean started;

  /** Creates the attachment of a node that nobody needs to reach yet. */
  public Attachment(Transport transport, Lookups lookups) {
    this.transport = transport;
    this.lookups = lookups;
    refresher = new Alarm(transport.loop(), this::refresh);
  }

  /** Returns the members that follow {@code id} on the ring, nearest first. */
  static CompletableFuture<List<Peer>> membersAfter(NodeId id, Lookups lookups) {
    return lookups
        .find(id.position(), true)
        .thenApply(Found::around)
        .thenApply(
            around ->
                Stream.concat(Stream.of(around.self()), around.successors().stream())
                    .filter(peer -> !peer.id().equals(id))
                    .toList());
  }

  /** Attaches from now on, if this node is a client. */
  public void start() {
    if (!started && !transport.self().isMember()) {
      started = true;
      refresh();
    }
  }

  /** Stops looking for members. */
  public void stop() {
    refresher.stop();
  }

  private void refresh() {
    transport
        .loop()
        .supervise(
            Attempts.attempt(membersAfter(transport.self().id(), lookups))
                .thenAccept(members -> members.ifPresentOrElse(this::attach, this::onFailure)));
  }

  private void attach(List<Peer> members) {
    watches.forEach(Transport.Watch::cancel);
    watches =
        members.stream()
            .filter(member -> !transport.isSuspected(member))
            .limit(RELAYS)
            .map(member -> transport.watch(member, this::onFailure))
            .toList();
    refresher.within(transport.loop().jitter(REFRESH));
  }

  private void onFailure() {
    refresher.within(transport.loop().jitter(AFTER_FAILURE));
  }
}
