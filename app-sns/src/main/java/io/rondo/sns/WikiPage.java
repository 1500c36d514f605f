package io.rondo.sns;

import java.util.List;

/**
 * A page of a wiki.
 *
 * @param current the revisions that no other is based on, the newest first; at least one
 */
public record WikiPage(String title, List<WikiRevision> current) {
  /** Says whether edits were made unaware of each other, and wait for someone to join them. */
  public boolean hasConflict() {
    return current.size() > 1;
  }

  /** Returns the text of the newest revision. */
  public String text() {
    return current.get(0).text();
  }

  /** Returns what to give {@link Wiki#save} with a text that replaces every current one. */
  public List<PostId> base() {
    return current.stream().map(WikiRevision::id).toList();
  }
}
