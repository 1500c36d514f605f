package io.rondo.sns.community;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import io.rondo.sns.Community;
import io.rondo.sns.record.Stamp;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CharterTest {
  /** Anyone may claim a name, and the members read every claimant's charter. */
  @Test
  void versionsThatAreTooLongTogetherStillGiveACharter() {
    assertThat(Charter.merge(List.of(listing(0, 6000), listing(6000, 12_000))))
        .contains(listing(0, 6000));
  }

  private static Charter listing(int from, int to) {
    List<Charter.Seat> seats =
        IntStream.range(from, to)
            .mapToObj(i -> NodeId.fromBytes(ByteBuffer.allocate(NodeId.BYTES).putInt(i).array()))
            .map(id -> new Charter.Seat(new AccountId(id), Charter.Status.MEMBER, 0, Stamp.ZERO))
            .toList();
    return new Charter("Violin", "", Community.Access.OPEN, 0, 0, seats, null, null, false);
  }
}
