package io.rondo.sns.web.view;

import io.rondo.sns.Attachment;
import io.rondo.sns.Post;
import java.util.Set;

/** A post, and how many comments it is known to have. */
public record Entry(Post post, int comments) {
  private static final Set<String> PICTURES =
      Set.of("image/png", "image/jpeg", "image/gif", "image/webp");

  /** Returns the address of the post's own page. */
  public String url() {
    return "posts/" + post.id();
  }

  /** Says whether a file is to be shown in the page, rather than linked to. */
  public static boolean isPicture(Attachment file) {
    return PICTURES.contains(file.mediaType());
  }
}
