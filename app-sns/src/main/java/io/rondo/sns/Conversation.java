package io.rondo.sns;

/**
 * The messages between this member and another.
 *
 * @param unread how many have come since the last that was read, up to {@link Messages#MAX_PAGE}
 */
public record Conversation(Person other, Message latest, int unread) {}
