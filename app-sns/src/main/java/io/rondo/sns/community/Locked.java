package io.rondo.sns.community;

import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Format;
import java.util.Optional;

/** A value under the community's key of that id, or in the clear if the id is empty. */
@SuppressWarnings("ArrayRecordComponent") // Equal only to itself, which errs toward writing.
record Locked(String key, byte[] bytes) {
  static Locked of(Optional<ContentKey> key, String context, Object value) {
    byte[] plain = Format.encode(value);
    return key.map(it -> new Locked(it.id(), it.encrypt(context, plain)))
        .orElseGet(() -> new Locked("", plain));
  }

  <T> Optional<T> open(ContentKey with, String context, Class<T> type) {
    return with.decrypt(context, bytes).flatMap(plain -> Format.decode(plain, type));
  }
}
