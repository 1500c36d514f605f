package io.rondo.proxy.gateway;

import io.rondo.core.Node;
import io.rondo.proxy.circuit.Terminus;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.record.Ledger;
import io.rondo.proxy.record.Stamp;
import io.rondo.proxy.record.Ticket;
import io.rondo.proxy.trustees.Charter;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds one circuit to a charter: it was recorded, its writes are paid for, and all is noted. */
public final class Clerk implements Service {
  private final Charter charter;
  private final Ledger ledger;
  private final String nonce;
  private final Ledger.Dossier dossier;
  private final Service next;
  private final InstantSource clock;
  private final Set<String> spent = new HashSet<>();

  private Clerk(
      Charter charter, Ledger ledger, String nonce, Ledger.Dossier dossier, Service next) {
    clock = ledger.clock();
    this.charter = charter;
    this.ledger = ledger;
    this.nonce = nonce;
    this.dossier = dossier;
    this.next = next;
  }

  /** Returns what stands between a circuit and {@code next}. */
  public static Service before(
      Service next, Node node, Charter charter, Ledger ledger, Terminus.Arrival circuit) {
    if (circuit.trail().size() < Stamp.LEAST_RELAYS
        || circuit.trail().size() > Stamp.MOST_RELAYS
        || !Stamp.areFor(charter, circuit.seal(), circuit.trail())) {
      return (request, caller) ->
          Service.refuse(
              caller, new Refusal(403, "the circuit was not recorded for this gateway's trustees"));
    }
    List<Stamp> trail = new ArrayList<>(circuit.trail());
    trail.add(
        Stamp.of(
            node, circuit.from(), List.of(), charter, circuit.seal(), ledger.clock().instant()));
    return new Clerk(
        charter, ledger, circuit.nonce(), new Ledger.Dossier(charter, circuit.seal(), trail), next);
  }

  @Override
  public End open(Request request, Caller caller) {
    boolean needsTicket = request.isWrite() || request.isTunnel();
    if (needsTicket && !isPaidFor(request)) {
      return Service.refuse(caller, new Refusal(403, "the request has no unspent ticket"));
    }
    // Or a circuit that was kept open would outlive the record of who opened it.
    if (dossier.hasExpired(clock.instant())) {
      return Service.refuse(caller, new Refusal(403, "the record of this circuit has expired"));
    }
    String what = request.method() + " " + request.target();
    if (!ledger.note(nonce, dossier, what, needsTicket ? request.ticket() : "")) {
      return Service.refuse(caller, new Refusal(503, "the gateway cannot write its ledger"));
    }
    End site = next.open(request, caller);
    return request.kind() == Request.Kind.TUNNEL ? new Sentry(site, caller) : site;
  }

  private boolean isPaidFor(Request request) {
    try {
      Ticket ticket = Ticket.parse(request.ticket());
      return ticket.isFor(charter, request.isTunnel(), nonce, clock.instant())
          && (request.isTunnel() || spent.add(ticket.sealed()));
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}
