package io.rondo.pki;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.Node;
import java.nio.file.Path;
import java.security.cert.CRLReason;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class RealRevocationTest {
  @Test
  void aRevocationReachesTheVerifierOfEachOf16Members(@TempDir Path scratch) throws Exception {
    CertificateAuthority ca = CertificateAuthority.at(scratch.resolve("ca")).createRoot("Root");
    X509Certificate leaf = ca.issue(Request.of("laptop", CaBuilder.newKeys().getPublic()));
    try (Rings ring = new Rings(16)) {
      Publisher publisher = new Publisher(ca, ring.client());
      publisher.publishDue().join();
      BlockingQueue<Verdict.Status> heard = new LinkedBlockingQueue<>();
      for (Node member : ring.members) {
        Verifier.trusting(ca.chain())
            .build()
            .follow(Repository.on(member))
            .watch(List.of(leaf), verdict -> heard.add(verdict.status()));
      }
      assertThat(take(heard, 16)).containsOnly(Verdict.Status.GOOD);

      publisher.publishCrlsOf(ca.revoke("laptop", CRLReason.KEY_COMPROMISE)).join();

      assertThat(take(heard, 16)).containsOnly(Verdict.Status.REVOKED);
    }
  }

  private static <T> List<T> take(BlockingQueue<T> queue, int count) throws InterruptedException {
    List<T> taken = new ArrayList<>();
    while (taken.size() < count) {
      taken.add(queue.take());
    }
    return taken;
  }
}
