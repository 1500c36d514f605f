package io.rondo.bloom;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.error.LimitExceededException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is indexed. Sizes are of UTF-8, and one over its limit is a {@link LimitExceededException}.
 *
 * @param id the publisher's name for it, of 1 to 1,024 bytes
 * @param text what is searched, of up to 256 KiB
 * @param payload up to 4 KiB that come back with each hit and are not searched
 */
@SuppressWarnings("ArrayRecordComponent") // Copied, and compared by content.
public record Document(String id, String text, byte[] payload) {
  /** The longest text, in bytes of UTF-8. */
  public static final int MAX_TEXT_BYTES = 256 << 10;

  private static final int MAX_ID_BYTES = 1 << 10;
  private static final int MAX_PAYLOAD_BYTES = 4 << 10;

  /** Checks the limits. */
  public Document {
    checkId(id);
    Text.checkFoldable("a document's text", text, MAX_TEXT_BYTES);
    Text.checkSize("a document's payload", payload.length, MAX_PAYLOAD_BYTES);
    payload = payload.clone();
  }

  /** Creates a document with no payload. */
  public Document(String id, String text) {
    this(id, text, new byte[0]);
  }

  static void checkId(String id) {
    checkArgument(!id.isEmpty(), "a document needs an id");
    Text.checkSize("a document's id", id, MAX_ID_BYTES);
  }

  @Override
  public byte[] payload() {
    return payload.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Document that
        && id.equals(that.id)
        && text.equals(that.text)
        && Arrays.equals(payload, that.payload);
  }

  @Override
  public int hashCode() {
    return Objects.hash(id, text, Arrays.hashCode(payload));
  }

  @Override
  public String toString() {
    return "Document[%s: %s, and %d bytes]".formatted(id, text, payload.length);
  }
}
