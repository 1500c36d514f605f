package io.rondo.sns;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Other members, and friendships. One counts only while both signed FOAF documents state it. */
public interface People {
  /** Returns an account of this club, whatever its standing. */
  CompletableFuture<Optional<Person>> get(AccountId id);

  /** Returns a member's picture. */
  CompletableFuture<Optional<Upload>> picture(AccountId id);

  /** Returns this member's friends, by name. */
  CompletableFuture<List<Person>> friends();

  /** Returns a member's friends, by name. */
  CompletableFuture<List<Person>> friendsOf(AccountId id);

  /** Returns those who wait for an answer from this member. */
  CompletableFuture<List<Person>> requests();

  /** Returns those whose answer this member waits for. */
  CompletableFuture<List<Person>> asked();

  /** Returns those whom this member blocks. */
  CompletableFuture<List<Person>> blocked();

  /** States a friendship: a request, or the acceptance of one. It lifts a block. */
  CompletableFuture<Void> befriend(AccountId id);

  /** Ends a friendship, withdraws a request or declines one. */
  CompletableFuture<Void> unfriend(AccountId id);

  /**
   * Ends any friendship, closes new restricted posts to them however near they are, and hides their
   * requests, posts and comments.
   */
  CompletableFuture<Void> block(AccountId id);

  /** Lifts a block. */
  CompletableFuture<Void> unblock(AccountId id);

  /**
   * Returns a shortest chain of friends from this member to another, with both ends, if there is
   * one of up to {@link Audience#MAX_STEPS}.
   */
  CompletableFuture<Optional<List<Person>>> pathTo(AccountId id);

  /** Returns everyone within {@code steps} friendships of this member. */
  CompletableFuture<FriendGraph> graph(int steps);
}
