package io.rondo.sns;

import io.rondo.core.Registration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Blogs, comments and the timeline. What is closed to this member is as if it were not there. */
public interface Posts {
  /** The most posts of one page. */
  int MAX_PAGE = 500;

  /**
   * Publishes a post. Its audience is worked out afresh, and its key replaced if that has shrunk.
   */
  CompletableFuture<Post> publish(Draft draft);

  /** Changes the words of one of this member's posts. Its files and its audience stay. */
  CompletableFuture<Post> edit(PostId post, String title, String text);

  /** Deletes one of this member's posts, with its files. */
  CompletableFuture<Void> delete(PostId post);

  /** Returns a post. If its key was not sealed to us, we prove our right to someone who has it. */
  CompletableFuture<Optional<Post>> get(PostId post);

  /** Returns a post's file, by its place in {@link Post#attachments}. */
  CompletableFuture<Optional<Upload>> download(PostId post, int index);

  /**
   * Returns the newest posts of this member and their friends. {@link Member#watch} tells of more.
   */
  CompletableFuture<PostPage> timeline(int limit);

  /** Returns the timeline from a page's {@link PostPage#next} on. */
  CompletableFuture<PostPage> timeline(int limit, PostId next);

  /** Returns the newest posts of one member's blog. */
  CompletableFuture<PostPage> by(AccountId author, int limit);

  /** Returns a blog from a page's {@link PostPage#next} on. */
  CompletableFuture<PostPage> by(AccountId author, int limit, PostId next);

  /** Comments on a post, for the post's audience. */
  CompletableFuture<Comment> comment(PostId post, String text);

  /**
   * Returns a post's comments, each after all that its author had seen, whatever their clocks say.
   */
  CompletableFuture<List<Comment>> comments(PostId post);

  /** Changes one of this member's comments. */
  CompletableFuture<Void> editComment(PostId post, PostId comment, String text);

  /** Deletes one of this member's comments, or anyone's on a post of theirs. */
  CompletableFuture<Void> deleteComment(PostId post, PostId comment);

  /** Runs {@code listener} when a post's comments may have changed. */
  CompletableFuture<Registration> watchComments(PostId post, Runnable listener);
}
