package io.rondo.sns;

import java.util.List;

/**
 * One version of a page, verified and decrypted. Its time is {@code id().time()}.
 *
 * @param text Markdown as the author wrote it, and so not safe to show as HTML
 * @param base the revisions that it was made from
 */
public record WikiRevision(PostId id, Person author, String text, List<PostId> base) {}
