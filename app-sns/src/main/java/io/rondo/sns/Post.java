package io.rondo.sns;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A post, verified and decrypted. Its time is {@code id().time()}.
 *
 * @param text Markdown as the author wrote it, and so not safe to show as HTML
 * @param edited when it was last changed, if ever
 */
public record Post(
    PostId id,
    Person author,
    Audience audience,
    String title,
    String text,
    List<Attachment> attachments,
    Optional<Instant> edited) {}
