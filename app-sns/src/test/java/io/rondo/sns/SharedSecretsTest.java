package io.rondo.sns;

import static io.rondo.sns.CommunitiesTest.NAME;
import static io.rondo.sns.CommunitiesTest.gather;
import static io.rondo.sns.Town.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.rondo.sns.SnsException.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedSecretsTest extends SimulatedTown {
  private static SharedSecrets secrets(Member member) {
    return member.communities().secrets(NAME);
  }

  @Test
  void aSecretOpensWithTheSharesOfTwoHoldersAndNotWithOne() {
    try (Town town = town(Governance.OPERATOR)) {
      Member reader = town.founder();
      Member a = town.add("A");
      Member b = town.add("B");
      Member c = town.add("C");
      AccountId outsider = town.add("Outsider").id();
      gather(Community.Access.CLOSED, reader, a, b, c);
      assertRefused(
          Reason.NOT_FOUND, () -> secrets(a).deposit("", "x", 2, List.of(a.id(), outsider)).join());
      assertThatIllegalArgumentException()
          .isThrownBy(() -> secrets(a).deposit("", "x", 2, List.of(a.id(), a.id())));
      PostId id =
          secrets(a).deposit("Bank", "暗証 1234", 2, List.of(a.id(), b.id(), c.id())).join().id();
      assertThat(secrets(a).open(id).join()).isEmpty();
      a.close();

      secrets(reader).ask(id).join();
      assertThat(secrets(b).list().join().get(0).waiting())
          .extracting(Person::id)
          .containsExactly(reader.id());
      assertRefused(Reason.NOT_ALLOWED, () -> secrets(reader).release(id, reader.id()).join());
      assertRefused(Reason.NOT_FOUND, () -> secrets(b).release(id, outsider).join());
      secrets(b).release(id, reader.id()).join();
      assertThat(secrets(b).list().join().get(0).waiting()).isEmpty();
      assertThat(secrets(reader).list().join().get(0).shares()).isEqualTo(1);
      assertThat(secrets(reader).open(id).join()).isEmpty();
      secrets(c).release(id, reader.id()).join();

      assertThat(secrets(reader).open(id).join()).contains("暗証 1234");
      assertThat(secrets(c).open(id).join()).isEmpty();
      secrets(b).release(id, c.id()).join();
      assertThat(secrets(c).open(id).join()).contains("暗証 1234");
      assertRefused(Reason.NOT_ALLOWED, () -> secrets(reader).delete(id).join());
      secrets(town.reopen(a)).delete(id).join();
      assertThat(secrets(reader).list().join()).isEmpty();
    }
  }
}
