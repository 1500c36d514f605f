package io.rondo.sns;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A community's pages, which any of its members may edit. No edit overwrites one that its author
 * had not seen: both stay current until someone saves a text based on both.
 *
 * <p>A title is one line of up to 100 characters, matched whatever its case, width and spacing.
 */
public interface Wiki {
  /** The longest history that one call returns. */
  int MAX_HISTORY = 10_000;

  /** Returns the titles of the pages, in order. */
  CompletableFuture<List<String>> titles();

  /** Returns a page, unless it was never written. */
  CompletableFuture<Optional<WikiPage>> page(String title);

  /**
   * Saves a revision, and returns the page as it then is. An empty text takes the page out of
   * {@link #titles}, and keeps its history.
   *
   * @param text Markdown, of up to {@link Draft#MAX_CHARS} characters
   * @param base {@link WikiPage#base} as it was when editing began, or empty for a new page
   */
  CompletableFuture<WikiPage> save(String title, String text, Collection<PostId> base);

  /** Returns a page's last {@code limit} revisions, the newest first. */
  CompletableFuture<List<WikiRevision>> history(String title, int limit);

  /** Returns one revision from a page's history. */
  CompletableFuture<Optional<WikiRevision>> revision(String title, PostId id);
}
