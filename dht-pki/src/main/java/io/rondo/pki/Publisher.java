package io.rondo.pki;

import static io.rondo.pki.X509.last;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.UnavailableException;
import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Keeps a repository level with a CA. It has no thread: call {@link #publishDue} often. */
public final class Publisher {
  private static final int BATCH = 1024;
  private static final Duration PROBE_PERIOD = Duration.ofSeconds(10);

  private final CertificateAuthority ca;
  private final Repository repository;
  private final IssuerKey key;

  // Rounds follow one another, so these need no lock.
  private Set<Crl> publishedCrls = Set.of();
  private List<X509Certificate> publishedChain = List.of();
  private Instant nextProbe = Instant.MIN;

  private CompletableFuture<Void> last = Futures.done();

  /** Creates a publisher. It sends nothing yet. */
  public Publisher(CertificateAuthority ca, Repository repository) {
    this.ca = ca;
    this.repository = repository;
    key = IssuerKey.of(ca.certificate());
  }

  /**
   * Publishes the partitions that are new, changed or due to be signed again, and then the CA's
   * chain and new certificates. If the ring has lost the CA's records, it publishes them all again.
   * With nothing due it costs a look at the disk; after a failure, call it again.
   */
  public synchronized CompletableFuture<Void> publishDue() {
    last =
        last.isDone()
            ? round()
            : last.handle((done, failure) -> true).thenCompose(ended -> round());
    return last;
  }

  /**
   * Publishes just the partitions of some certificates: the quickest way to spread a revocation.
   */
  public CompletableFuture<Void> publishCrlsOf(Collection<X509Certificate> certificates) {
    List<Crl> crls = certificates.stream().map(ca::crlOf).distinct().map(Crl::new).toList();
    return Futures.map(crls, crl -> repository.file(key, crl)).thenRun(() -> {});
  }

  private CompletableFuture<Void> round() {
    List<Crl> live = ca.livePartitions();
    List<Crl> due = live.stream().filter(crl -> !publishedCrls.contains(crl)).toList();
    List<X509Certificate> chain = ca.chain();
    List<Supplier<CompletableFuture<?>>> steps =
        List.of(
            () ->
                Futures.map(due, crl -> repository.file(key, crl))
                    .thenRun(
                        () -> publishedCrls = due.isEmpty() ? publishedCrls : Set.copyOf(live)),
            () ->
                chain.equals(publishedChain)
                    ? completedFuture(true)
                    : repository.publish(chain, List.of()).thenRun(() -> publishedChain = chain),
            this::probe,
            this::publishCertificates);
    return inOrder(steps);
  }

  /** Steps with nothing to do are passed over, so the result derives from a node's future. */
  private static CompletableFuture<Void> inOrder(List<Supplier<CompletableFuture<?>>> steps) {
    for (int i = 0; i < steps.size(); i++) {
      CompletableFuture<?> step = steps.get(i).get();
      if (!step.isDone() || step.isCompletedExceptionally()) {
        List<Supplier<CompletableFuture<?>>> rest = steps.subList(i + 1, steps.size());
        return step.thenCompose(done -> inOrder(rest));
      }
    }
    return Futures.done();
  }

  /** A ring that keeps its data in memory forgets everything when all of it restarts. */
  private CompletableFuture<?> probe() {
    Instant now = ca.clock.instant();
    Ledger ledger = ca.ledger;
    if (now.isBefore(nextProbe)) {
      return completedFuture(true);
    }
    nextProbe = now.plus(PROBE_PERIOD);
    BigInteger first =
        ledger.locked(() -> ledger.published == 0 ? BigInteger.ZERO : ledger.rows.get(0).serial());
    if (first.signum() == 0) {
      return completedFuture(true);
    }
    return repository
        .certificatesAt(
            key.id(), CertificateRecords.serial(ca.certificate().getSubjectX500Principal(), first))
        .exceptionallyCompose(
            failure ->
                Futures.cause(failure) instanceof UnavailableException
                    ? completedFuture(List.of())
                    : failedFuture(failure))
        .thenCompose(found -> found.isEmpty() ? startOver() : Futures.done());
  }

  private CompletableFuture<Void> startOver() {
    publishedCrls = Set.of();
    publishedChain = List.of();
    mark(0);
    return round();
  }

  private CompletableFuture<Void> publishCertificates() {
    Ledger ledger = ca.ledger;
    List<X509Certificate> batch =
        ledger.locked(
            () ->
                ledger.read(
                    ledger.rows.subList(
                        ledger.published, Math.min(ledger.rows.size(), ledger.published + BATCH))));
    if (batch.isEmpty()) {
      return Futures.done();
    }
    return Futures.map(batch, certificate -> repository.file(certificate, List.of(key)))
        .thenCompose(
            done -> {
              mark(Mint.indexOf(last(batch).getSerialNumber()) + 1);
              return round(); // A revocation made meanwhile goes before the next batch.
            });
  }

  private void mark(int count) {
    ca.ledger.locked(
        () -> {
          ca.ledger.markPublished(count);
          return count;
        });
  }
}
