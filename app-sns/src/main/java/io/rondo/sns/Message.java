package io.rondo.sns;

/**
 * A private message, verified and decrypted. Its sender is {@code id().author()}, and its time
 * {@code id().time()}.
 *
 * @param text as the sender wrote it, and so not safe to show as HTML
 */
public record Message(PostId id, String text) {}
