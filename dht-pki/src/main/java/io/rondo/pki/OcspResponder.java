package io.rondo.pki;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Bytes;
import io.rondo.core.async.Futures;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.ocsp.BasicOCSPResp;
import org.bouncycastle.cert.ocsp.BasicOCSPRespBuilder;
import org.bouncycastle.cert.ocsp.CertificateID;
import org.bouncycastle.cert.ocsp.CertificateStatus;
import org.bouncycastle.cert.ocsp.OCSPException;
import org.bouncycastle.cert.ocsp.OCSPReq;
import org.bouncycastle.cert.ocsp.OCSPRespBuilder;
import org.bouncycastle.cert.ocsp.Req;
import org.bouncycastle.cert.ocsp.RevokedStatus;
import org.bouncycastle.cert.ocsp.UnknownStatus;
import org.bouncycastle.operator.DigestCalculatorProvider;
import org.bouncycastle.operator.bc.BcDigestCalculatorProvider;
import org.jspecify.annotations.Nullable;

/**
 * Answers OCSP requests (RFC 6960) from the repository, about any CA under a verifier's roots. It
 * owns no socket: give it the body of a request, and send back what it returns.
 */
public final class OcspResponder {
  /** The most that a request may have. */
  public static final int MAX_REQUEST_BYTES = 16 << 10;

  private static final int MAX_QUESTIONS = 32;
  private static final int MAX_NONCE_BYTES = 130;

  /** A client may keep an answer this long, which adds to the time that a revocation takes. */
  private static final Duration ANSWER_LIFETIME = Duration.ofMinutes(1);

  private final Verifier verifier;
  private final Repository repository;
  private final List<OcspSigner> signers;
  private final DigestCalculatorProvider digests = new BcDigestCalculatorProvider();
  private final Cache<ByteBuffer, X509Certificate> issuers =
      CacheBuilder.newBuilder().maximumSize(4096).build();

  /**
   * Creates a responder. Each answer is signed by the signer that speaks for the CA in question, or
   * else by the first, which a client must then trust directly.
   *
   * @param verifier must follow {@code repository}
   */
  public OcspResponder(Verifier verifier, Repository repository, List<OcspSigner> signers) {
    checkArgument(!signers.isEmpty(), "a responder needs a key to sign with");
    this.verifier = verifier;
    this.repository = repository;
    this.signers = List.copyOf(signers);
  }

  /**
   * Returns the DER response to a DER request. A bad request and a silent ring get OCSP's errors.
   */
  public CompletableFuture<byte[]> respond(byte[] der) {
    List<CertificateID> questions;
    Extension nonce;
    try {
      checkArgument(der.length <= MAX_REQUEST_BYTES);
      OCSPReq request = new OCSPReq(der);
      questions = Arrays.stream(request.getRequestList()).map(Req::getCertID).toList();
      nonce = request.getExtension(OCSPObjectIdentifiers.id_pkix_ocsp_nonce);
      checkArgument(!questions.isEmpty() && questions.size() <= MAX_QUESTIONS);
      checkArgument(nonce == null || nonce.getExtnValue().getOctets().length <= MAX_NONCE_BYTES);
    } catch (IOException | RuntimeException malformed) {
      return completedFuture(wrap(OCSPRespBuilder.MALFORMED_REQUEST, null));
    }
    return Futures.map(questions, this::answer)
        .handle(
            (answers, failure) ->
                failure == null ? sign(answers, nonce) : wrap(OCSPRespBuilder.TRY_LATER, null));
  }

  private record Answer(
      CertificateID question, @Nullable X509Certificate issuer, Verdict verdict) {}

  private CompletableFuture<Answer> answer(CertificateID question) {
    X509Certificate known = issuerOf(question);
    if (known != null) {
      return answer(question, known);
    }
    return verifier
        .knowledge()
        .learnAuthorities(repository)
        .thenCompose(
            learnt -> {
              X509Certificate found = issuerOf(question);
              return found != null
                  ? answer(question, found)
                  : completedFuture(
                      new Answer(question, null, Verdict.unknown("the issuer is not served")));
            });
  }

  private CompletableFuture<Answer> answer(CertificateID question, X509Certificate issuer) {
    // The certificate says which partition it is in. Without it, only a whole CRL can answer.
    X500Principal name = issuer.getSubjectX500Principal();
    BigInteger serial = question.getSerialNumber();
    return repository
        .certificatesAt(IssuerKey.of(issuer).id(), CertificateRecords.serial(name, serial))
        .thenCompose(
            found ->
                verifier.status(
                    new Link(
                        found.isEmpty() ? null : found.get(0),
                        serial,
                        Hierarchy.Authority.of(issuer),
                        verifier.knowledge())))
        .thenApply(verdict -> new Answer(question, issuer, verdict));
  }

  private @Nullable X509Certificate issuerOf(CertificateID question) {
    ByteBuffer key =
        ByteBuffer.wrap(Bytes.concat(question.getIssuerNameHash(), question.getIssuerKeyHash()));
    return issuers
        .asMap()
        .computeIfAbsent(
            key,
            hashes ->
                verifier.knowledge().authorities().values().stream()
                    .filter(each -> matches(question, each))
                    .findFirst()
                    .orElse(null));
  }

  private boolean matches(CertificateID question, X509Certificate issuer) {
    try {
      return question.matchesIssuer(new X509CertificateHolder(X509.der(issuer)), digests);
    } catch (IOException | OCSPException unsupportedHash) {
      return false;
    }
  }

  private byte[] sign(List<Answer> answers, @Nullable Extension nonce) {
    X509Certificate issuer = answers.get(0).issuer;
    OcspSigner signer =
        signers.stream()
            .filter(each -> issuer != null && each.speaksFor(issuer))
            .findFirst()
            .orElse(signers.get(0));
    Instant now = verifier.knowledge().clock.instant();
    BasicOCSPRespBuilder builder = new BasicOCSPRespBuilder(signer.id());
    for (Answer answer : answers) {
      Instant until = now.plus(ANSWER_LIFETIME);
      Crl source = answer.verdict.source;
      if (answer.verdict.isGood() && source != null && source.nextUpdate != null) {
        until = Comparators.min(until, source.nextUpdate);
      }
      builder.addResponse(
          answer.question, statusOf(answer.verdict), Date.from(now), Date.from(until));
    }
    if (nonce != null) {
      builder.setResponseExtensions(new Extensions(nonce));
    }
    return wrap(OCSPRespBuilder.SUCCESSFUL, signer.sign(builder, now));
  }

  private static @Nullable CertificateStatus statusOf(Verdict verdict) {
    if (verdict.isGood()) {
      return CertificateStatus.GOOD;
    }
    return verdict
        .revocation()
        .<CertificateStatus>map(
            entry -> new RevokedStatus(Date.from(entry.date()), Mint.code(entry.reason())))
        .orElseGet(UnknownStatus::new);
  }

  private static byte[] wrap(int status, @Nullable BasicOCSPResp body) {
    try {
      return new OCSPRespBuilder().build(status, body).getEncoded();
    } catch (IOException | OCSPException e) {
      throw new IllegalStateException("cannot encode an OCSP response", e);
    }
  }
}
