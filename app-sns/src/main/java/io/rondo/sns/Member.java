package io.rondo.sns;

import io.rondo.core.Registration;
import java.util.function.Consumer;

/**
 * An account at work on one device. Any thread may use it. A refusal is an {@link SnsException},
 * bad input an {@link IllegalArgumentException}, and trouble on the ring one of the core's.
 */
public interface Member extends AutoCloseable {
  /** Returns the account's id. */
  AccountId id();

  /** Returns the account's profile and devices. */
  Account account();

  /** Returns the club's membership. */
  Club club();

  /** Returns other people, and the friendships between them. */
  People people();

  /** Returns posts, comments and the timeline. */
  Posts posts();

  /** Returns communities, with their boards, wikis and shared secrets. */
  Communities communities();

  /** Returns private messages. */
  Messages messages();

  /** Returns the search of people and public posts. */
  Search search();

  /** Tells {@code listener} of changes from now on, on any thread. */
  Registration watch(Consumer<Event> listener);

  /** Stops watching and answering, and frees the folder. The node stays open. */
  @Override
  void close();
}
