package io.rondo.proxy.record;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import io.rondo.core.Encoding;
import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Share;
import io.rondo.core.identity.SigningKey;
import io.rondo.proxy.wire.Wire;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * What one hop knows of a circuit: whom it came from. It exists only as shares, until unmasking.
 *
 * @param name what the network's CA calls that node, or empty
 */
public record Statement(NodeId witness, NodeId from, String name, List<Claim> claim) {
  private static final String PURPOSE = "rondo proxy statement";

  /** Shares are as long as what they hide, so it is padded to a multiple of this. */
  private static final int BLOCK_BYTES = 1024;

  @SuppressWarnings("ArrayRecordComponent") // It is only ever sent and checked.
  record Sworn(byte[] statement, byte[] key, byte[] signature) {}

  byte[] swornBy(Identity identity) {
    byte[] text = Encoding.encode(this);
    byte[] sworn =
        Encoding.encode(new Sworn(text, identity.encodedPublicKey(), identity.sign(PURPOSE, text)));
    return ByteBuffer.allocate(((Integer.BYTES + sworn.length) / BLOCK_BYTES + 1) * BLOCK_BYTES)
        .putInt(sworn.length)
        .put(sworn)
        .array();
  }

  private static byte[] unpadded(byte[] padded) {
    int length = Ints.fromByteArray(padded);
    checkArgument(length >= 0 && length <= padded.length - Integer.BYTES, "a wrong length");
    return Arrays.copyOfRange(padded, Integer.BYTES, Integer.BYTES + length);
  }

  /** Puts a statement together, if the shares suffice and its witness signed it. */
  public static Optional<Statement> from(List<Share> shares) {
    try {
      Sworn sworn = Wire.decode(unpadded(Share.combine(shares)), Sworn.class);
      SigningKey key = SigningKey.fromBytes(sworn.key());
      return Optional.of(Wire.decode(sworn.statement(), Statement.class))
          .filter(it -> it.witness.equals(key.id()))
          .filter(it -> key.verifies(PURPOSE, sworn.statement(), sworn.signature()));
    } catch (IllegalArgumentException | InvalidRecordException e) {
      return Optional.empty();
    }
  }

  /** Says whether the node that it names signed for the circuit with this seal. */
  public boolean proves(String seal) {
    return claim.stream().anyMatch(it -> it.isBy(from, seal));
  }
}
