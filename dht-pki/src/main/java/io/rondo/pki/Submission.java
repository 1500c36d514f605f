package io.rondo.pki;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.rondo.core.async.Futures;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/**
 * One call of {@link Repository#publish}: it finds the key that signed each thing, and files it.
 */
final class Submission {
  private final Repository repository;
  private final List<X509Certificate> certificates;
  private final List<X509CRL> crls;
  private final ListMultimap<X500Principal, X509Certificate> bySubject = ArrayListMultimap.create();
  private final Map<X500Principal, List<IssuerKey>> keys = new HashMap<>();

  Submission(
      Repository repository, Collection<X509Certificate> certificates, Collection<X509CRL> crls) {
    this.repository = repository;
    this.certificates = certificates.stream().distinct().toList();
    this.crls = crls.stream().distinct().toList();
    for (X509Certificate certificate : this.certificates) {
      Repository.checkSize(certificate);
      bySubject.put(certificate.getSubjectX500Principal(), certificate);
    }
    this.crls.forEach(Repository::checkSize);
  }

  CompletableFuture<Receipt> run() {
    List<X500Principal> issuers =
        Stream.concat(
                certificates.stream().map(X509Certificate::getIssuerX500Principal),
                crls.stream().map(X509CRL::getIssuerX500Principal))
            .distinct()
            .toList();
    return Repository.union(issuers, repository::bySubject)
        .thenCompose(
            known -> {
              known.forEach(each -> bySubject.put(each.getSubjectX500Principal(), each));
              return file();
            });
  }

  private CompletableFuture<Receipt> file() {
    Receipt receipt = new Receipt(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    // A second key can be computed to fit an ECDSA signature, so the first that fits is not enough.
    ListMultimap<X509Certificate, IssuerKey> issuers = ArrayListMultimap.create();
    for (X509Certificate certificate : certificates) {
      if (!issuers.putAll(
          certificate,
          keysOf(certificate.getIssuerX500Principal()).stream()
              .filter(key -> key.signed(certificate))
              .toList())) {
        receipt.unproved().add(certificate);
      }
    }
    List<Map.Entry<X509CRL, IssuerKey>> signed = new ArrayList<>();
    for (X509CRL crl : crls) {
      if (!signed.addAll(
          keysOf(crl.getIssuerX500Principal()).stream()
              .filter(key -> key.signed(crl))
              .map(key -> Map.entry(crl, key))
              .toList())) {
        receipt.refused().add(crl);
      }
    }
    return Futures.map(signed, each -> repository.file(each.getValue(), new Crl(each.getKey())))
        .thenCompose(
            filed -> Futures.map(certificates, each -> repository.file(each, issuers.get(each))))
        .thenCompose(
            filed -> Repository.union(signed, each -> ifOutdated(each.getKey(), each.getValue())))
        .thenApply(
            outdated ->
                new Receipt(
                    List.copyOf(receipt.unproved()), List.copyOf(receipt.refused()), outdated));
  }

  private CompletableFuture<List<X509CRL>> ifOutdated(X509CRL signed, IssuerKey signer) {
    Crl crl = new Crl(signed);
    return Repository.union(CrlRecords.keys(signer, crl), repository::crlsAt)
        .thenApply(held -> held.stream().anyMatch(crl::isSameAs) ? List.of() : List.of(signed));
  }

  private List<IssuerKey> keysOf(X500Principal name) {
    List<IssuerKey> found = keys.get(name);
    if (found == null) {
      keys.put(name, List.of()); // Names may form a cycle.
      found = bySubject.get(name).stream().flatMap(this::keysOf).distinct().toList();
      keys.put(name, found);
    }
    return found;
  }

  private Stream<IssuerKey> keysOf(X509Certificate certificate) {
    try {
      return IssuerKey.inherits(certificate)
          ? keysOf(certificate.getIssuerX500Principal()).stream()
              .map(key -> key.below(certificate))
              .toList()
              .stream()
          : Stream.of(IssuerKey.of(certificate));
    } catch (IllegalArgumentException unusable) {
      return Stream.empty();
    }
  }
}
