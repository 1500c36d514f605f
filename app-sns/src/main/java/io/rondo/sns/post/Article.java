package io.rondo.sns.post;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.sns.Attachment;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.Person;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import io.rondo.sns.record.StoredFile;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A post that has been opened, with the parts that callers are not shown. */
record Article(PostId id, Person author, Audience audience, Body body) {
  /**
   * What a post's envelope holds.
   *
   * @param hidden others' comments that the author has deleted
   */
  record Body(
      String title,
      String text,
      List<StoredFile> files,
      @Nullable Instant edited,
      List<PostId> hidden) {
    Body {
      title = Draft.of(Audience.everyone(), text).titled(title).title();
      checkArgument(files.size() <= Draft.MAX_FILES);
    }
  }

  Post toPost() {
    return new Post(
        id,
        author,
        audience,
        body.title,
        body.text,
        body.files.stream()
            .map(it -> new Attachment(it.name(), it.mediaType(), it.size()))
            .toList(),
        Optional.ofNullable(body.edited));
  }
}
