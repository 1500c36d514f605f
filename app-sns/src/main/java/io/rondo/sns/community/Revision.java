package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.sns.Draft;
import io.rondo.sns.PostId;
import io.rondo.sns.record.Limits;
import java.util.List;

/**
 * One version of a wiki page, whole. It is a document of its author.
 *
 * @param earlier its latest ancestors, so that history is read many at a time and across gaps
 */
record Revision(Name page, String text, List<PostId> base, List<Link> earlier) {
  static final int MAX_EARLIER = 16;
  private static final int MAX_BASE = 1000;

  /**
   * A revision and its hash. Whoever links to one vouches for it, and its author cannot alter it.
   */
  record Link(PostId id, String digest) {
    String document() {
      return "revision/" + Long.toHexString(id.number());
    }
  }

  Revision {
    text = Limits.text("a page", text, Draft.MAX_CHARS);
    checkArgument(base.size() <= MAX_BASE, "an edit joins up to %s revisions", MAX_BASE);
    checkArgument(earlier.size() <= MAX_EARLIER + base.size(), "too many links");
  }
}
