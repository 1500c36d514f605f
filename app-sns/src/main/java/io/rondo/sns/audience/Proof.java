package io.rondo.sns.audience;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.transport.Protocol;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.record.Format;
import java.util.List;

/**
 * A reader's answer to a challenge: who they are, and the chain of friends that puts them in an
 * audience. It only names the FOAF documents. The examiner fetches them itself, and so cannot be
 * shown an old one.
 *
 * @param chain from the author to the reader
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Proof(String challenge, int steps, List<AccountId> chain, NodeId device, byte[] signature) {
  private static final String PURPOSE = "sns proof 1";

  Proof {
    checkArgument(steps <= Audience.MAX_STEPS && chain.size() >= 2 && chain.size() <= steps + 1);
  }

  static Protocol<String, String> challengeBy(NodeId examiner) {
    return new Protocol<>("sns/challenge/1/" + examiner, String.class, String.class);
  }

  static Protocol<byte[], Boolean> examinationBy(NodeId examiner) {
    return new Protocol<>("sns/proof/1/" + examiner, byte[].class, Boolean.class);
  }

  static Proof of(
      Identity device, NodeId examiner, String challenge, int steps, List<AccountId> chain) {
    byte[] signature = device.sign(PURPOSE, signed(examiner, challenge, steps, chain));
    return new Proof(challenge, steps, chain, device.id(), signature);
  }

  boolean isSignedBy(Dossier reader, NodeId examiner) {
    byte[] signed = signed(examiner, challenge, steps, chain);
    return reader
        .household()
        .seatOf(device)
        .filter(seat -> seat.certificate().key().signingKey().verifies(PURPOSE, signed, signature))
        .isPresent();
  }

  private static byte[] signed(
      NodeId examiner, String challenge, int steps, List<AccountId> chain) {
    return Format.encode(List.of(examiner, challenge, steps, chain));
  }

  AccountId author() {
    return chain.get(0);
  }
}
