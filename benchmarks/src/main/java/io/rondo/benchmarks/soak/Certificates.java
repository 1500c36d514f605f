package io.rondo.benchmarks.soak;

import io.rondo.core.Node;
import io.rondo.pki.CaBuilder;
import io.rondo.pki.CertificateAuthority;
import io.rondo.pki.Publisher;
import io.rondo.pki.Repository;
import io.rondo.pki.Request;
import io.rondo.pki.Verdict;
import io.rondo.pki.Verifier;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.PublicKey;
import java.security.cert.CRLReason;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/** Issues, publishes and revokes, beside a verifier that lives as long as the run. */
final class Certificates extends Workload {
  private final CertificateAuthority ca = CertificateAuthority.at(Path.of("ca")).createRoot("Soak");
  private final PublicKey key = CaBuilder.newKeys().getPublic();
  private final Publisher publisher;
  private final Repository repository;
  private final Verifier follower;
  private final Ledger<BigInteger, Verdict.Status> ledger = new Ledger<>();
  private final Map<BigInteger, Verdict.Status> unpublished = new HashMap<>();
  private final List<BigInteger> good = new ArrayList<>();

  Certificates(Node one, Node other, SplittableRandom random) {
    super("pki", Duration.ofSeconds(3), random);
    publisher = new Publisher(ca, Repository.on(one));
    repository = Repository.on(other);
    follower = verifier();
  }

  private Verifier verifier() {
    return Verifier.trusting(List.of(ca.root())).build().follow(repository);
  }

  @Override
  void step() {
    if (good.size() < 5 || random.nextBoolean()) {
      BigInteger serial = ca.issue(Request.of("host" + random.nextLong(), key)).getSerialNumber();
      good.add(serial);
      unpublished.put(serial, Verdict.Status.GOOD);
    } else {
      BigInteger serial = good.remove(random.nextInt(good.size()));
      ca.revoke(serial, CRLReason.KEY_COMPROMISE);
      unpublished.put(serial, Verdict.Status.REVOKED);
    }
    publisher.publishDue().join();
    unpublished.forEach((serial, status) -> ledger.acknowledge(serial, Optional.of(status)));
    unpublished.clear();
  }

  /** A new verifier must know all at once. The old one is told, which may take a moment. */
  @Override
  void audit() throws Exception {
    try (Verifier fresh = verifier()) {
      for (BigInteger serial : ledger.keys()) {
        X509Certificate certificate = ca.find(serial).orElseThrow();
        List<X509Certificate> found =
            repository.bySerial(certificate.getIssuerX500Principal(), serial).join();
        demand(found.contains(certificate), "certificate %s is not on the ring", serial);
        Verdict verdict = fresh.status(certificate, ca.root()).join();
        awaiting(verdict.status() != Verdict.Status.UNKNOWN, verdict.reason());
        check(ledger, serial, Optional.of(verdict.status()));
        Verdict followed = follower.status(certificate, ca.root()).join();
        awaiting(followed.status() == verdict.status(), "the old verifier, which says " + followed);
      }
    }
  }
}
