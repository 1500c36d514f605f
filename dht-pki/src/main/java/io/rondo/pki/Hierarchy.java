package io.rondo.pki;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.security.cert.X509Certificate;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The CAs and CRL signers below some roots, found from the top down, so that each step reads only
 * what the step before vouches for. Whether they are still valid is for a verifier to say.
 */
final class Hierarchy {
  static final int MAX_DEPTH = 10;
  private static final int MAX_KEYS = 4096;

  /** A certificate, and its key with any parameters that it inherits. */
  record Authority(X509Certificate certificate, IssuerKey key) {
    static Authority of(X509Certificate certificate) {
      return new Authority(certificate, IssuerKey.of(certificate));
    }
  }

  private final Repository repository;
  private final Set<Authority> found = new LinkedHashSet<>();
  private final Set<IssuerKey> visited = new HashSet<>();

  private Hierarchy(Repository repository) {
    this.repository = repository;
  }

  /** Returns the roots and all below them. Past the limits, it is the deepest that are left out. */
  static CompletableFuture<List<Authority>> below(
      List<X509Certificate> roots, Repository repository) {
    return new Hierarchy(repository).descend(roots.stream().map(Authority::of).toList(), 0);
  }

  private CompletableFuture<List<Authority>> descend(List<Authority> level, int depth) {
    found.addAll(level);
    List<IssuerKey> keys =
        level.stream()
            .filter(each -> depth == 0 || X509.isCa(each.certificate))
            .map(Authority::key)
            .filter(key -> visited.size() < MAX_KEYS && visited.add(key))
            .toList();
    if (keys.isEmpty() || depth == MAX_DEPTH) {
      return completedFuture(List.copyOf(found));
    }
    return Repository.union(keys, this::children).thenCompose(next -> descend(next, depth + 1));
  }

  private CompletableFuture<List<Authority>> children(IssuerKey parent) {
    return repository
        .certificatesAt(parent.id(), CertificateRecords.AUTHORITIES)
        .thenApply(children -> children.stream().flatMap(child -> usable(child, parent)).toList());
  }

  private static Stream<Authority> usable(X509Certificate certificate, IssuerKey parent) {
    try {
      return Stream.of(new Authority(certificate, parent.below(certificate)));
    } catch (IllegalArgumentException unusable) {
      return Stream.empty();
    }
  }
}
