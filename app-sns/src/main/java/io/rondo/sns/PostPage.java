package io.rondo.sns;

import java.util.List;
import java.util.Optional;

/**
 * Some posts, the newest first.
 *
 * @param next where to go on from, if there may be more; a page can be short and still have one
 */
public record PostPage(List<Post> posts, Optional<PostId> next) {}
