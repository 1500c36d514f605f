package io.rondo.sns.record;

import io.rondo.core.BlobId;
import io.rondo.sns.Upload;

/** Where an encrypted file lies, and its key. It is as secret as the document that holds it. */
public record StoredFile(String name, String mediaType, long size, BlobId blob, ContentKey key) {
  /** Applies an upload's limits to what others have written. */
  public StoredFile {
    name = new Upload(name, mediaType, new byte[0]).name();
  }
}
