package io.rondo.pki;

import io.rondo.core.async.Futures;
import java.security.InvalidAlgorithmParameterException;
import java.security.cert.CRLSelector;
import java.security.cert.CertSelector;
import java.security.cert.CertStore;
import java.security.cert.CertStoreException;
import java.security.cert.CertStoreSpi;
import java.security.cert.X509CRL;
import java.security.cert.X509CRLSelector;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1OctetString;

/** A {@link Repository} behind the JDK's {@link CertStore}. */
final class RepositoryStore extends CertStoreSpi {
  private final Repository repository;

  private RepositoryStore(Repository repository) throws InvalidAlgorithmParameterException {
    super(null);
    this.repository = repository;
  }

  static CertStore of(Repository repository) {
    try {
      return new CertStore(new RepositoryStore(repository), null, "Rondo", null) {};
    } catch (InvalidAlgorithmParameterException e) {
      throw new AssertionError("there are no parameters", e);
    }
  }

  @Override
  public Collection<X509Certificate> engineGetCertificates(CertSelector selector)
      throws CertStoreException {
    if (!(selector instanceof X509CertSelector wanted)) {
      throw new CertStoreException("a ring cannot be listed: give an X509CertSelector");
    }
    return await(candidates(wanted)).stream().filter(wanted::match).toList();
  }

  private CompletableFuture<List<X509Certificate>> candidates(X509CertSelector wanted)
      throws CertStoreException {
    X509Certificate exact = wanted.getCertificate();
    if (exact != null) {
      return repository.bySerial(exact.getIssuerX500Principal(), exact.getSerialNumber());
    }
    if (wanted.getIssuer() != null && wanted.getSerialNumber() != null) {
      return repository.bySerial(wanted.getIssuer(), wanted.getSerialNumber());
    }
    if (wanted.getSubject() != null) {
      return repository.bySubject(wanted.getSubject());
    }
    if (wanted.getSubjectKeyIdentifier() != null) {
      return repository.byKeyId(
          ASN1OctetString.getInstance(wanted.getSubjectKeyIdentifier()).getOctets());
    }
    throw new CertStoreException("select by subject, by key id, or by issuer and serial number");
  }

  @Override
  public Collection<X509CRL> engineGetCRLs(CRLSelector selector) throws CertStoreException {
    if (!(selector instanceof X509CRLSelector wanted)
        || (wanted.getCertificateChecking() == null && wanted.getIssuers() == null)) {
      throw new CertStoreException("select CRLs by issuer, or by the certificate being checked");
    }
    X509Certificate checked = wanted.getCertificateChecking();
    Collection<X500Principal> issuers =
        wanted.getIssuers() != null
            ? wanted.getIssuers()
            : List.of(checked.getIssuerX500Principal());
    List<String> points = checked == null ? List.of(Points.WHOLE) : Points.of(checked);
    return await(Repository.union(issuers, issuer -> repository.crls(issuer, points))).stream()
        .filter(wanted::match)
        .toList();
  }

  private static <T> T await(CompletableFuture<T> answer) throws CertStoreException {
    try {
      return answer.join();
    } catch (CompletionException e) {
      throw new CertStoreException(Futures.cause(e).getMessage(), e);
    }
  }
}
