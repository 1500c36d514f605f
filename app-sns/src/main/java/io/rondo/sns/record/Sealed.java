package io.rondo.sns.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.core.error.InvalidRecordException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import java.util.Map;
import java.util.Optional;

/** A value that is sealed with HPKE, and the id of the identity that can open it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Sealed(NodeId reader, byte[] bytes) {
  /** Seals a value for use in one {@code context}. */
  public static Sealed of(PublicIdentity reader, String context, Object value) {
    return new Sealed(reader.id(), reader.seal(context.getBytes(UTF_8), Format.encode(value)));
  }

  /** Opens it, if it is for one of {@code identities} and is what it should be. */
  public <T> Optional<T> open(Map<NodeId, Identity> identities, String context, Class<T> type) {
    return open(identities, context.getBytes(UTF_8)).flatMap(value -> Format.decode(value, type));
  }

  /** As {@link #open(Map, String, Class)}, for plain bytes. */
  public Optional<byte[]> open(Map<NodeId, Identity> identities, byte[] context) {
    try {
      return Optional.ofNullable(identities.get(reader)).map(own -> own.open(context, bytes));
    } catch (InvalidRecordException e) {
      return Optional.empty();
    }
  }
}
