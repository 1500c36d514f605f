package io.rondo.sns.post;

import io.rondo.sns.Audience;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a post or a comment.
 *
 * @param key the id of the key that encrypts the content, unless it is in the clear
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Envelope(String audienceName, @Nullable String key, byte[] content) {
  Envelope {
    audienceName = Audience.parse(audienceName).toString();
  }

  Audience audience() {
    return Audience.parse(audienceName);
  }
}
