package io.rondo.sns;

import java.time.Instant;
import java.util.Optional;

/**
 * A comment on a post, verified and decrypted. Its time is {@code id().time()}.
 *
 * @param edited when it was last changed, if ever
 */
public record Comment(PostId id, Person author, String text, Optional<Instant> edited) {}
