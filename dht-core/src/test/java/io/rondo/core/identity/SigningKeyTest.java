package io.rondo.core.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SigningKeyTest {
  @Test
  void theKeysOfHundredsOfSignersAreAllKeptThoughTheyStartAlike() {
    List<byte[]> encoded =
        Stream.generate(() -> Identity.generate().encodedPublicKey()).limit(300).toList();
    List<SigningKey> first = encoded.stream().map(SigningKey::fromBytes).toList();

    for (int i = 0; i < encoded.size(); i++) {
      assertThat(SigningKey.fromBytes(encoded.get(i))).isSameAs(first.get(i));
    }
  }

  @Test
  void aSignatureThatWasFoundGoodIsGoodForNothingElse() {
    Identity signer = Identity.generate();
    SigningKey key = SigningKey.fromBytes(signer.encodedPublicKey());
    SigningKey other = SigningKey.fromBytes(Identity.generate().encodedPublicKey());
    byte[] message = {1, 2, 3};
    byte[] signature = signer.sign("test", message);
    byte[] altered = signature.clone();
    altered[7] ^= 1;

    for (int time = 0; time < 2; time++) {
      assertThat(key.verifies("test", message, signature)).isTrue();
      assertThat(other.verifies("test", message, signature)).isFalse();
      assertThat(key.verifies("other", message, signature)).isFalse();
      assertThat(key.verifies("test", new byte[] {1, 2}, signature)).isFalse();
      assertThat(key.verifies("test", message, altered)).isFalse();
      assertThat(key.verifies("test", message, Arrays.copyOf(signature, 65))).isFalse();
    }
  }
}
