package io.rondo.pki;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Buckets;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.RuledBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.error.LimitExceededException;
import java.math.BigInteger;
import java.security.cert.CertStore;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/**
 * The X.509 certificates and CRLs that a ring holds, from any CA. Any thread may use it.
 *
 * <p>Finding a certificate says nothing of whether it is valid: ask a {@link Verifier}.
 */
public final class Repository {
  private final Buckets ring;
  private final RuledBucket<byte[]> certificates;
  private final RuledBucket<byte[]> crls;
  private final List<X509Certificate> roots;

  private Repository(Buckets ring, List<X509Certificate> roots) {
    this.ring = ring;
    this.roots = roots;
    certificates = ring.ruled(CertificateRecords.RULE);
    crls = ring.ruled(CrlRecords.RULE);
  }

  /** Has a member hold its share of the repository. Every member of the ring must. */
  @CanIgnoreReturnValue
  public static Node.Builder serve(Node.Builder member) {
    return member.rule(CertificateRecords.RULE).rule(CrlRecords.RULE);
  }

  /** Opens the repository. Its searches read the open index, which anyone can add to and crowd. */
  public static Repository on(Buckets ring) {
    return new Repository(ring, List.of());
  }

  /**
   * Returns a view whose searches find only what was signed under {@code roots}. They read each
   * CA's own index, which nobody else can write to.
   */
  public Repository under(Collection<X509Certificate> roots) {
    checkArgument(!roots.isEmpty(), "give at least one root");
    return new Repository(ring, List.copyOf(roots));
  }

  /**
   * Stores certificates and CRLs. Each needs the certificate of its issuer, among these or
   * published before; look at the receipt for those that had none.
   *
   * @throws LimitExceededException if a certificate is over 64 KiB or a CRL over 7 MiB
   */
  public CompletableFuture<Receipt> publish(
      Collection<X509Certificate> certificates, Collection<X509CRL> crls) {
    return new Submission(this, certificates, crls).run();
  }

  /** Finds the certificates of a subject, each CA's newest first. */
  public CompletableFuture<List<X509Certificate>> bySubject(X500Principal subject) {
    return find(CertificateRecords.subject(subject));
  }

  /**
   * Finds certificates by their subject key identifier, or the SHA-1 of the key if they have none.
   */
  public CompletableFuture<List<X509Certificate>> byKeyId(byte[] keyId) {
    return find(CertificateRecords.keyId(keyId));
  }

  /** Finds a certificate by its issuer's name and its serial number. */
  public CompletableFuture<List<X509Certificate>> bySerial(
      X500Principal issuer, BigInteger serial) {
    return find(CertificateRecords.serial(issuer, serial));
  }

  /** Finds the newest CRLs that may cover a certificate, fresh or not. */
  public CompletableFuture<List<X509CRL>> crlsFor(X509Certificate certificate) {
    return crls(certificate.getIssuerX500Principal(), Points.of(certificate));
  }

  /** Returns this repository for the JDK's path builders. Its calls wait for the ring. */
  public CertStore asCertStore() {
    return RepositoryStore.of(this);
  }

  CompletableFuture<List<X509CRL>> crls(X500Principal issuer, List<String> points) {
    CompletableFuture<List<Hierarchy.Authority>> signers =
        roots.isEmpty()
            ? bySubject(issuer)
                .thenApply(all -> all.stream().flatMap(Repository::asAuthority).toList())
            : Hierarchy.below(roots, this);
    return signers
        .thenApply(
            all ->
                all.stream()
                    .filter(each -> each.certificate().getSubjectX500Principal().equals(issuer))
                    .flatMap(
                        each ->
                            points.stream().map(point -> CrlRecords.key(each.key(), issuer, point)))
                    .distinct()
                    .toList())
        .thenCompose(keys -> Repository.union(keys, this::crlsAt))
        .thenApply(found -> found.stream().map(crl -> Pem.crl(crl.der)).distinct().toList());
  }

  private static Stream<Hierarchy.Authority> asAuthority(X509Certificate certificate) {
    try {
      return Stream.of(Hierarchy.Authority.of(certificate));
    } catch (IllegalArgumentException unusable) {
      return Stream.empty();
    }
  }

  private CompletableFuture<List<X509Certificate>> find(String entry) {
    if (roots.isEmpty()) {
      return certificatesAt(CertificateRecords.OPEN, entry);
    }
    return Hierarchy.below(roots, this)
        .thenApply(all -> all.stream().map(each -> each.key().id()).distinct().toList())
        .thenCompose(indexes -> Repository.union(indexes, index -> certificatesAt(index, entry)));
  }

  /** Makes a search for each item, and returns all that they find, once each. */
  static <I, T> CompletableFuture<List<T>> union(
      Collection<I> items, Function<I, CompletableFuture<List<T>>> search) {
    return Futures.map(items, search)
        .thenApply(lists -> lists.stream().flatMap(List::stream).distinct().toList());
  }

  CompletableFuture<List<X509Certificate>> certificatesAt(String index, String entry) {
    return certificates
        .get(CertificateRecords.key(index, entry))
        .thenApply(record -> record.map(CertificateRecords::decode).orElse(List.of()));
  }

  CompletableFuture<List<Crl>> crlsAt(String key) {
    return crls.get(key).thenApply(record -> record.map(CrlRecords::decode).orElse(List.of()));
  }

  CompletableFuture<Registration> watchCrlsAt(String key, Consumer<List<Crl>> listener) {
    return crls.watch(key, change -> change.value().map(CrlRecords::decode).ifPresent(listener));
  }

  CompletableFuture<List<Void>> file(X509Certificate certificate, List<IssuerKey> issuers) {
    Map<String, byte[]> records = new LinkedHashMap<>();
    issuers.forEach(issuer -> records.putAll(CertificateRecords.records(certificate, issuer)));
    records.putAll(CertificateRecords.records(certificate, null));
    return Futures.map(
        records.entrySet(), record -> certificates.put(record.getKey(), record.getValue()));
  }

  CompletableFuture<List<Void>> file(IssuerKey signer, Crl crl) {
    byte[] record = CrlRecords.encode(signer.encoded(), List.of(crl));
    return Futures.map(CrlRecords.keys(signer, crl), key -> crls.put(key, record));
  }

  /** Throws a {@link LimitExceededException} if the certificate is too large to publish. */
  public static void checkSize(X509Certificate certificate) {
    checkSize(
        "the certificate of " + X509.show(certificate),
        X509.der(certificate),
        CertificateRecords.MAX_CERTIFICATE_BYTES);
  }

  /** Throws a {@link LimitExceededException} if the CRL is too large to publish. */
  public static void checkSize(X509CRL crl) {
    checkSize(
        "the CRL of " + X509.show(crl.getIssuerX500Principal()),
        X509.der(crl),
        CrlRecords.MAX_CRL_BYTES);
  }

  private static void checkSize(String what, byte[] der, int limit) {
    if (der.length > limit) {
      throw new LimitExceededException(
          what + " is too large: it has " + der.length + " bytes, and the limit is " + limit);
    }
  }
}
