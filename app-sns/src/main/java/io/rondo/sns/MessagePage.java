package io.rondo.sns;

import java.util.List;
import java.util.Optional;

/**
 * Some messages of a conversation, the newest first.
 *
 * @param next where to go on from, if there may be more; a page can be short and still have one
 */
public record MessagePage(List<Message> messages, Optional<PostId> next) {}
