package io.rondo.pki;

import static java.util.Objects.requireNonNull;

import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import java.security.cert.CRLReason;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/**
 * The newest CRLs that a verifier has seen of one signer at one distribution point. They only ever
 * move forward, which is what defeats a replay.
 */
final class Partition {
  /** Names a partition. */
  record Id(IssuerKey signer, X500Principal issuer, String point) {}

  final Set<Runnable> listeners = ConcurrentHashMap.newKeySet(1);

  private final IssuerKey signer;
  private final String key;
  private volatile List<Crl> held = List.of();
  private volatile boolean watched;
  private @Nullable CompletableFuture<Registration> watch;
  private @Nullable CompletableFuture<Void> fetch;

  Partition(Id id) {
    signer = id.signer;
    key = CrlRecords.key(id.signer, id.issuer, id.point);
  }

  List<Crl> held() {
    return held;
  }

  /** Says whether the ring tells it of each new CRL, so that there is no need to ask. */
  boolean isWatched() {
    return watched;
  }

  /**
   * Reads it from the ring, and may start to watch it. Checks that come meanwhile share the read.
   */
  synchronized CompletableFuture<Void> fetch(Repository repository, boolean andWatch) {
    if (fetch == null || fetch.isDone()) {
      fetch = andWatch && !watched ? startWatch(repository) : read(repository);
    }
    return fetch;
  }

  private CompletableFuture<Void> read(Repository repository) {
    return repository.crlsAt(key).thenAccept(this::absorb);
  }

  /** A watch starts by telling the present value, which saves a read unless there is none. */
  private CompletableFuture<Void> startWatch(Repository repository) {
    unwatch();
    AtomicBoolean told = new AtomicBoolean();
    CompletableFuture<Registration> started =
        repository.watchCrlsAt(
            key,
            crls -> {
              absorb(crls);
              told.set(true);
            });
    watch = started;
    return started
        .thenCompose(open -> told.get() ? Futures.done() : read(repository))
        .thenRun(() -> settle(started));
  }

  @SuppressWarnings("ReferenceEquality") // It may have been ended or replaced meanwhile.
  private synchronized void settle(CompletableFuture<Registration> started) {
    watched |= watch == started;
  }

  synchronized void unwatch() {
    if (watch != null) {
      var unused = watch.thenAccept(Registration::close);
      watch = null;
      watched = false;
    }
  }

  /** Takes a CRL from anyone, if it is this partition's, new, and genuine. */
  void offer(Crl crl) {
    if (CrlRecords.keys(signer, crl).contains(key)
        && !with(List.of(crl)).equals(held)
        && signer.signed(Pem.crl(crl.der))) {
      absorb(List.of(crl));
    }
  }

  private void absorb(List<Crl> genuine) {
    synchronized (this) {
      List<Crl> merged = with(genuine);
      if (merged.equals(held)) {
        return;
      }
      held = merged;
    }
    listeners.forEach(Runnable::run);
  }

  /** The sort is stable, so an equal CRL changes nothing. */
  private List<Crl> with(List<Crl> others) {
    return others.equals(held) ? held : Crl.newest(Stream.concat(held.stream(), others.stream()));
  }

  /** Returns what its CRLs say of a certificate, or null if none is about it. */
  @Nullable Verdict judge(Link link, Instant now) {
    List<Crl> crls = held;
    Verdict best = null;
    for (Crl crl : crls) {
      if (link.isIn(crl.scope)) {
        Verdict verdict = judge(link, crl, crls, now);
        if (verdict.status() == Verdict.Status.REVOKED) {
          return verdict;
        }
        best =
            best == null || verdict.isGood() || (crl.base == null && !best.isGood())
                ? verdict
                : best;
      }
    }
    return best;
  }

  /** RFC 5280, 6.3.3. A revocation counts even in a CRL that has expired, unless it is a hold. */
  private static Verdict judge(Link link, Crl crl, List<Crl> all, Instant now) {
    if (!crl.understood || crl.scope.indirect()) {
      return unknown(
          link,
          crl.scope.indirect()
              ? "is indirect, which is not supported"
              : "has a critical extension that is not supported");
    }
    Crl partner = partner(crl, all);
    Revocation entry = crl.entries.get(link.serial);
    if (entry != null
        && entry.reason() != CRLReason.REMOVE_FROM_CRL
        && !isReleased(entry, crl, partner, now)) {
      return Verdict.revoked(link, entry, crl);
    }
    if (crl.base != null) {
      return unknown(link, "is only a delta");
    }
    if (crl.scope.onlyReasons() != Crl.Scope.ALL_REASONS) {
      return unknown(link, "covers only some reasons, which is not supported");
    }
    if (!crl.isFreshAt(now)) {
      return unknown(
          link,
          crl.nextUpdate == null
              ? "has no expiry, so it cannot be told from a replay"
              : now.isBefore(crl.thisUpdate)
                  ? "is not valid until " + crl.thisUpdate
                  : "expired at " + crl.nextUpdate);
    }
    if (crl.announcesDeltas || link.announcesDeltas) {
      boolean complete =
          partner != null
              && partner.understood
              && partner.isFreshAt(now)
              && crl.number.compareTo(requireNonNull(partner.base)) >= 0;
      return complete ? Verdict.good(partner) : unknown(link, "lacks a fresh delta");
    }
    return Verdict.good(crl);
  }

  /** Returns a complete CRL's delta, or a delta's complete CRL. */
  private static @Nullable Crl partner(Crl crl, List<Crl> all) {
    for (Crl other : all) {
      if ((other.base == null) != (crl.base == null) && other.scope.equals(crl.scope)) {
        return other;
      }
    }
    return null;
  }

  private static boolean isReleased(Revocation entry, Crl crl, @Nullable Crl partner, Instant now) {
    if (entry.reason() != CRLReason.CERTIFICATE_HOLD
        || partner == null
        || partner.number.compareTo(crl.number) <= 0
        || !partner.understood
        || !partner.isFreshAt(now)) {
      return false;
    }
    Revocation later = partner.entries.get(entry.serial());
    return partner.base == null
        ? later == null
        : later != null && later.reason() == CRLReason.REMOVE_FROM_CRL;
  }

  private static Verdict unknown(Link link, String fault) {
    return Verdict.unknown(
        "the CRL of " + X509.show(link.issuer) + " for " + link.name() + " " + fault);
  }
}
