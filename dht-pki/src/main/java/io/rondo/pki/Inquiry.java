package io.rondo.pki;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.ImmutableSet;
import io.rondo.core.async.Futures;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One check against the ring: it judges, reads what was missing, and judges again. */
final class Inquiry {
  private static final int MAX_FROM_OPEN_INDEX = 256;

  /**
   * What there is still to try while the answer is neither good nor revoked, the cheapest first.
   */
  enum Effort {
    CACHE,
    AUTHORITIES,
    OPEN_INDEX
  }

  private final Knowledge knowledge;
  private final Repository repository;
  private final boolean caching;
  private final Function<Judgement, Verdict> question;
  private final Set<Partition> read = new HashSet<>();
  private final Set<Partition> wanted = new LinkedHashSet<>();
  private List<X509Certificate> offered;
  private Effort effort = Effort.CACHE;
  private volatile @Nullable Throwable trouble;

  /** With no {@code chain} the question is of revocation alone, and no issuer is looked for. */
  Inquiry(
      Knowledge knowledge,
      Repository repository,
      boolean caching,
      List<X509Certificate> chain,
      Function<Judgement, Verdict> question) {
    this.knowledge = knowledge;
    this.repository = repository;
    this.caching = caching;
    this.question = question;
    offered = chain;
  }

  CompletableFuture<Verdict> run() {
    Verdict verdict = question.apply(new Judgement(knowledge, offered, this::isReady));
    if (!wanted.isEmpty()) {
      List<Partition> batch = List.copyOf(wanted);
      read.addAll(batch);
      wanted.clear();
      return then(batch.size() == 1 ? fetch(batch.get(0)) : Futures.map(batch, this::fetch));
    }
    if (verdict.isDecided()) {
      return completedFuture(verdict);
    }
    Throwable failure = trouble;
    if (failure != null) {
      Verdict unsure =
          verdict.status() == Verdict.Status.UNKNOWN
              ? verdict.because(
                  "the ring did not answer ("
                      + Futures.cause(failure).getMessage()
                      + "), and of what is at hand: "
                      + verdict.reason())
              : verdict;
      return completedFuture(unsure);
    }
    if (effort == Effort.CACHE) {
      effort = Effort.AUTHORITIES;
      return offered.isEmpty() ? run() : then(knowledge.learnAuthorities(repository));
    }
    if (effort == Effort.AUTHORITIES && !offered.isEmpty() && verdict.path().isEmpty()) {
      effort = Effort.OPEN_INDEX;
      return then(climb(offered, 0));
    }
    return completedFuture(verdict);
  }

  private boolean isReady(Partition partition) {
    // Once the cache has failed to decide, a watch may be a moment behind the write.
    boolean ready = (effort == Effort.CACHE && partition.isWatched()) || read.contains(partition);
    if (!ready) {
      wanted.add(partition);
    }
    return ready;
  }

  private CompletableFuture<Boolean> fetch(Partition partition) {
    return partition.fetch(repository, caching).handle((done, failure) -> succeeded(failure));
  }

  private boolean succeeded(@Nullable Throwable failure) {
    if (failure != null) {
      trouble = failure;
    }
    return failure == null;
  }

  private CompletableFuture<Verdict> then(CompletableFuture<?> step) {
    return step.handle((done, failure) -> succeeded(failure)).thenCompose(ended -> run());
  }

  /** Finds issuers that were published before their own, and those that explain a refusal. */
  private CompletableFuture<?> climb(List<X509Certificate> level, int depth) {
    List<String> entries = new ArrayList<>();
    for (X509Certificate each : level) {
      entries.add(CertificateRecords.subject(each.getIssuerX500Principal()));
      X509.issuerKeyId(each).map(CertificateRecords::keyId).ifPresent(entries::add);
    }
    return Repository.union(
            ImmutableSet.copyOf(entries),
            entry -> repository.certificatesAt(CertificateRecords.OPEN, entry))
        .thenCompose(
            found -> {
              List<X509Certificate> fresh =
                  found.stream()
                      .filter(each -> !offered.contains(each))
                      .limit(Math.max(0, MAX_FROM_OPEN_INDEX - offered.size()))
                      .toList();
              offered = Stream.concat(offered.stream(), fresh.stream()).toList();
              return fresh.isEmpty() || depth == Hierarchy.MAX_DEPTH
                  ? completedFuture(true)
                  : climb(fresh, depth + 1).thenApply(done -> true);
            });
  }
}
