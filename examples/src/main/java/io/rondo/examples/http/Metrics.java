package io.rondo.examples.http;

import static io.rondo.examples.http.Exposition.seconds;
import static java.util.stream.Collectors.joining;

import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.Status;
import io.rondo.core.agreement.ReplicaCounts;
import io.rondo.core.routing.Links;
import io.rondo.core.transport.Peer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** This member's figures for Prometheus. A scrape asks no other member. */
final class Metrics {
  private final Node node;
  private final Readiness readiness;
  private final Traffic traffic;
  private final IntSupplier connections;
  private final IntSupplier watches;

  Metrics(
      Node node,
      Readiness readiness,
      Traffic traffic,
      IntSupplier connections,
      IntSupplier watches) {
    this.node = node;
    this.readiness = readiness;
    this.traffic = traffic;
    this.connections = connections;
    this.watches = watches;
  }

  void serve(RoutingContext context) {
    Peer self = node.self();
    List<CompletableFuture<String>> parts =
        List.of(
            part(readiness.problem(), (problem, out) -> member(problem.isEmpty(), out)),
            part(node.status(), Metrics::store),
            part(node.linksOf(self), Metrics::links),
            part(node.agreements().countsOn(self), Metrics::agreement),
            part(node.groupsOf(self), Metrics::groups));
    Answers.when(
        CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new)),
        context,
        all ->
            context
                .response()
                .putHeader(HttpHeaders.CONTENT_TYPE, Exposition.CONTENT_TYPE)
                .end(parts.stream().map(CompletableFuture::join).collect(joining()) + process()));
  }

  /**
   * What cannot be had is left out: a member with a dead disk must still say that it is not ready.
   */
  private static <T> CompletableFuture<String> part(
      CompletableFuture<T> figures, BiConsumer<T, Exposition> writer) {
    return figures.handle(
        (found, failure) -> {
          Exposition out = new Exposition();
          if (failure == null) {
            writer.accept(found, out);
          }
          return out.toString();
        });
  }

  private void member(boolean ready, Exposition out) {
    out.family("rondo_member_info", "This member's id and address.");
    out.sample("rondo_member_info", 1, "id", node.id().toString(), "address", node.address());
    out.single("rondo_ready", ready ? 1 : 0, "Whether this member is on a ring and has caught up.");
  }

  private static void store(Status status, Exposition out) {
    out.single("rondo_store_entries", status.entries(), "Values and tombstones held here.");
    out.single("rondo_store_writes_total", status.writes(), "Writes that callers sent here.");
    out.single("rondo_store_held_ratio", status.heldShare(), "Share of all keys held here.");
    out.single(
        "rondo_store_moving_ratio", status.movingShare(), "Share being fetched or handed over.");
    out.single("rondo_store_short_ratio", status.shortShare(), "Share with too few copies.");
    out.single(
        "rondo_store_degraded_ratio", status.degradedShare(), "Share that lost most replicas.");
    out.single("rondo_store_lost_ratio", status.lostShare(), "Share with no copy left.");
    out.single(
        "rondo_disk_sync_seconds",
        status.syncMicros() / 1e6,
        "Time that recent batches took to sync.");
    out.single(
        "rondo_disk_queue_length", status.diskQueue(), "Reads and writes waiting for the disk.");
  }

  private static void links(Links links, Exposition out) {
    out.family("rondo_links", "Members that this one can pass a lookup to.");
    out.sample("rondo_links", links.successors().size(), "kind", "successor");
    out.sample("rondo_links", links.predecessors().size(), "kind", "predecessor");
    out.sample("rondo_links", links.longLinks().size(), "kind", "long");
  }

  private static void agreement(ReplicaCounts counts, Exposition out) {
    out.single("rondo_agreement_groups_held", counts.held(), "Agreement groups with a copy here.");
    out.single("rondo_agreement_groups_led", counts.led(), "Those that this member leads.");
    out.single(
        "rondo_agreement_groups_moving",
        counts.moving(),
        "Those led here that are changing voters.");
    out.single(
        "rondo_agreement_groups_leaderless",
        counts.leaderless(),
        "Those held here with no leader.");
  }

  private static void groups(List<Group.Summary> groups, Exposition out) {
    for (GroupFigure figure : GROUP_FIGURES) {
      out.family(figure.name(), figure.help());
      groups.forEach(
          group -> out.sample(figure.name(), figure.value().apply(group), "group", group.name()));
    }
  }

  private record GroupFigure(String name, String help, Function<Group.Summary, Number> value) {}

  private static final List<GroupFigure> GROUP_FIGURES =
      List.of(
          new GroupFigure(
              "rondo_group_members",
              "Members in the present view.",
              group -> group.view().members().size()),
          new GroupFigure(
              "rondo_group_token_rotation_seconds",
              "Time that the token last took to go round.",
              group -> seconds(group.figures().rotation())),
          new GroupFigure(
              "rondo_group_token_visits_total",
              "Visits of the token in this view.",
              group -> group.figures().visits()),
          new GroupFigure(
              "rondo_group_retransmissions_total",
              "Packets sent again in this view.",
              group -> group.figures().retransmissions()));

  private Exposition process() {
    Exposition out = new Exposition();
    traffic.writeTo(out);
    out.single("rondo_http_connections", connections.getAsInt(), "Open HTTP connections.");
    out.single("rondo_http_watches", watches.getAsInt(), "Open watches over HTTP.");
    Runtime jvm = Runtime.getRuntime();
    out.single(
        "rondo_heap_used_bytes",
        jvm.totalMemory() - jvm.freeMemory(),
        "Heap in use, garbage included.");
    out.single("rondo_heap_max_bytes", jvm.maxMemory(), "The most that the heap may grow to.");
    ProcessHandle.current()
        .info()
        .totalCpuDuration()
        .ifPresent(
            used -> out.single("process_cpu_seconds_total", seconds(used), "CPU time used."));
    return out;
  }
}
