package io.rondo.sns;

import io.rondo.core.Registration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Groups within the club, each with an administrator, a board, a wiki and shared secrets. A name is
 * matched whatever its case, width and spacing.
 *
 * <p>What a closed community holds is for its members, and others get {@link
 * SnsException.Reason#NOT_ALLOWED}. Who its members are is no secret.
 */
public interface Communities {
  /** Founds a community, with this member as its administrator. A name in use is refused. */
  CompletableFuture<Community> create(String name, String about, Community.Access access);

  /** Returns the community of a name. */
  CompletableFuture<Optional<Community>> get(String name);

  /** Returns every community of the club, by name. */
  CompletableFuture<List<Community>> all();

  /** Returns those that this member belongs to or has asked to join, by name. */
  CompletableFuture<List<Community>> mine();

  /** Returns a community's members, by name. */
  CompletableFuture<List<Person>> members(String name);

  /** Joins an open community at once, or asks to join a closed one. */
  CompletableFuture<Community> join(String name);

  /** Leaves, or withdraws a request. An administrator must first {@link #handOver}. */
  CompletableFuture<Void> leave(String name);

  /** Returns those who wait for the administrator's answer, by name. */
  CompletableFuture<List<Person>> requests(String name);

  /** Admits one who has asked, as the administrator. They can read all that came before. */
  CompletableFuture<Void> approve(String name, AccountId person);

  /**
   * Declines a request or removes a member, as the administrator. A closed community's key has been
   * replaced when this completes. Even in an open one, coming back takes an approval.
   */
  CompletableFuture<Void> remove(String name, AccountId person);

  /** Changes the description, as the administrator. */
  CompletableFuture<Void> describe(String name, String about);

  /** Makes another member the administrator, from when one of their devices is next online. */
  CompletableFuture<Void> handOver(String name, AccountId successor);

  /** Ends a community and frees its name, as the administrator. */
  CompletableFuture<Void> dissolve(String name);

  /** Returns the board's newest posts. To write one, publish it to {@link Community#board}. */
  CompletableFuture<PostPage> board(String name, int limit);

  /** Returns the board from a page's {@link PostPage#next} on. */
  CompletableFuture<PostPage> board(String name, int limit, PostId next);

  /** Opens a community's wiki, and reads nothing yet. */
  Wiki wiki(String name);

  /** Opens a community's shared secrets, and reads nothing yet. */
  SharedSecrets secrets(String name);

  /** Runs {@code listener} when members, requests, board, wiki or secrets may have changed. */
  CompletableFuture<Registration> watch(String name, Runnable listener);
}
