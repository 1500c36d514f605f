package io.rondo.sns;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.sns.record.Limits;

/**
 * A picture or another file. The name and the type are the author's word, so serve them with care.
 *
 * @param content up to {@link #MAX_BYTES}; it is not copied
 */
@SuppressWarnings("ArrayRecordComponent") // A file is too large to copy, and is not compared.
public record Upload(String name, String mediaType, byte[] content) {
  /** The size of the largest file, which is held in memory whole. */
  public static final int MAX_BYTES = 128 << 20;

  /** Checks the limits. */
  public Upload {
    name = Limits.line("a file's name", name, 255);
    mediaType = Limits.line("a media type", mediaType, 255);
    checkArgument(
        content.length <= MAX_BYTES,
        "'%s' has %s bytes, and a file may have %s",
        name,
        content.length,
        MAX_BYTES);
  }
}
