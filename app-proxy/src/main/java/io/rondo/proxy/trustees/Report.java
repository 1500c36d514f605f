package io.rondo.proxy.trustees;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import io.rondo.core.Encoding;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.core.identity.Share;
import io.rondo.proxy.record.Ledger;
import io.rondo.proxy.record.Stamp;
import io.rondo.proxy.record.Statement;
import io.rondo.proxy.wire.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One request from a gateway's ledger, with the sealed shares of who opened its circuit. It names
 * nobody. What was requested, and when, is the gateway's word.
 */
public final class Report {
  private static final String LABEL = "report";
  private static final String CONSENT = "consent";

  private final Ledger.Case facts;

  /** A trustee's shares of each stamp that it could open. */
  record Consent(String report, NodeId trustee, List<List<Share>> shares) {}

  /**
   * Who opened a circuit.
   *
   * @param path the nodes that it came through, from the first that can be traced to the last relay
   * @param name what the network's CA calls the first of them, or empty without a CA
   * @param proved whether the first signed for this very circuit; if not, a node of the path broke
   *     the rules, and the first may be innocent
   */
  public record Finding(List<NodeId> path, String name, boolean proved) {}

  private Report(Ledger.Case facts) {
    this.facts = facts;
  }

  /** Returns the unexpired requests in a gateway's ledger whose URL contains {@code text}. */
  public static List<Report> search(Path ledger, String text, Instant from, Instant to, int limit)
      throws IOException {
    return Ledger.search(ledger, text, from, to, limit, Instant.now()).stream()
        .map(Report::new)
        .toList();
  }

  /**
   * Reads what {@link #toText} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  public static Report parse(String text) {
    return new Report(Wire.unarmour(LABEL, text, Ledger.Case.class));
  }

  /** Returns the report as the text of a file. */
  public String toText() {
    return Wire.armour(LABEL, facts);
  }

  /** Returns when the gateway took the request. */
  public Instant time() {
    return Instant.ofEpochMilli(facts.millis());
  }

  /** Returns the method and the URL; of a tunnel, the host and port. */
  public String request() {
    return CharMatcher.inRange(' ', '~').negate().replaceFrom(facts.request(), '?');
  }

  /** Returns the charter under which it was recorded. */
  public Charter charter() {
    return facts.dossier().charter();
  }

  String ticket() {
    return facts.ticket();
  }

  /**
   * Returns a trustee's consent to unmask this request, as the text of a file.
   *
   * @throws IllegalArgumentException if the identity is no trustee's, or the record has expired or
   *     holds more than one circuit
   */
  public String consent(Identity trustee, Instant now) {
    int place =
        charter().trustees().stream().map(PublicIdentity::id).toList().indexOf(trustee.id());
    checkArgument(place >= 0, "%s is not a trustee of this report", trustee.id().abbreviated());
    List<Stamp> trail = facts.dossier().trail();
    checkArgument(
        trail.size() <= Stamp.MOST_RELAYS + 1
            && Stamp.areFor(charter(), facts.dossier().seal(), trail),
        "the report was altered: its records are not those of one circuit");
    List<List<Share>> shares =
        trail.stream()
            .map(stamp -> stamp.shareOf(charter(), trustee, place, now).stream().toList())
            .toList();
    checkArgument(
        shares.stream().anyMatch(share -> !share.isEmpty()),
        "the record has expired, or was altered");
    return Wire.armour(CONSENT, new Consent(digest(), trustee.id(), shares));
  }

  private String digest() {
    return Wire.digest(Encoding.encode(facts));
  }

  /**
   * Finds who opened the circuit.
   *
   * @throws IllegalArgumentException if there are too few consents, or one is for another report
   */
  public Finding unmask(Collection<String> consents) {
    List<Stamp> trail = facts.dossier().trail();
    Map<NodeId, Consent> given = new LinkedHashMap<>();
    for (String text : consents) {
      Consent consent = Wire.unarmour(CONSENT, text, Consent.class);
      checkArgument(
          consent.report().equals(digest()) && consent.shares().size() == trail.size(),
          "the consent of %s is for another report",
          consent.trustee().abbreviated());
      given.put(consent.trustee(), consent);
    }
    checkArgument(
        given.size() >= charter().needed(),
        "it takes the consent of %s trustees, got %s",
        charter().needed(),
        given.size());
    List<NodeId> path = new ArrayList<>();
    String name = "";
    // From the gateway back, each statement must be signed by the node that the last one named.
    for (int hop = trail.size() - 1; hop >= 0; hop--) {
      int at = hop;
      Optional<Statement> statement =
          Statement.from(
                  given.values().stream().flatMap(it -> it.shares().get(at).stream()).toList())
              .filter(it -> path.isEmpty() || it.witness().equals(path.get(0)));
      if (statement.isEmpty()) {
        break;
      }
      path.add(0, statement.get().from());
      name = statement.get().name();
      if (statement.get().proves(facts.dossier().seal())) {
        return new Finding(List.copyOf(path), name, true);
      }
    }
    checkArgument(!path.isEmpty(), "the shares do not fit together");
    return new Finding(List.copyOf(path), name, false);
  }
}
