package io.rondo.proxy.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import io.rondo.core.Node;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Share;
import io.rondo.proxy.trustees.Charter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A hop's {@link Statement}, split among the trustees and sealed to each. The expiry and the
 * circuit are bound into each share, so nobody who keeps a stamp can make it seem younger, or
 * another circuit's.
 *
 * @param charter the fingerprint of the charter
 * @param seal the digest of the circuit's secret
 * @param expires in seconds of the epoch
 */
public record Stamp(String charter, String seal, long expires, List<byte[]> shares) {
  /** The fewest relays that a circuit has. */
  public static final int LEAST_RELAYS = 2;

  /** The most relays that a circuit has. */
  public static final int MOST_RELAYS = 6;

  /** Records that {@code from} brought a circuit to {@code witness}. */
  public static Stamp of(
      Node witness, NodeId from, List<Claim> claim, Charter charter, String seal, Instant now) {
    String name = witness.admissions().credentialOf(from).map(Credential::name).orElse("");
    byte[] sworn = new Statement(witness.id(), from, name, claim).swornBy(witness.identity());
    long expires = now.plus(charter.retention()).getEpochSecond();
    String fingerprint = charter.fingerprint();
    List<Share> shares = Share.split(sworn, charter.needed(), charter.trustees().size());
    return new Stamp(
        fingerprint,
        seal,
        expires,
        Streams.zip(
                charter.trustees().stream(),
                shares.stream(),
                (trustee, share) ->
                    trustee.seal(context(fingerprint, expires, seal), share.toBytes()))
            .toList());
  }

  private static byte[] context(String fingerprint, long expires, String seal) {
    return ("rondo proxy stamp " + fingerprint + " " + expires + " " + seal).getBytes(UTF_8);
  }

  /** Says whether there are stamps, and all are for {@code charter} and this circuit. */
  public static boolean areFor(Charter charter, String seal, List<Stamp> trail) {
    String fingerprint = charter.fingerprint();
    return !trail.isEmpty()
        && trail.stream()
            .allMatch(stamp -> stamp.charter.equals(fingerprint) && stamp.seal.equals(seal));
  }

  /** Opens the share of the trustee at {@code place}, unless it has expired or is not sound. */
  public Optional<Share> shareOf(Charter terms, Identity trustee, int place, Instant now) {
    if (now.getEpochSecond() > expires || place >= shares.size()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          Share.fromBytes(
              trustee.open(context(terms.fingerprint(), expires, seal), shares.get(place))));
    } catch (IllegalArgumentException | InvalidRecordException e) {
      return Optional.empty();
    }
  }
}
