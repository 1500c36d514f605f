package io.rondo.sns;

import io.rondo.core.Registration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Private messages between two members. They wait on the ring, so the two need never be online
 * together, and every device of either can read them.
 */
public interface Messages {
  /** The length of the longest message. */
  int MAX_CHARS = 20_000;

  /** The most messages of one page, and the highest count of unread ones. */
  int MAX_PAGE = 500;

  /** Sends a message to any other member whom this one does not block. */
  CompletableFuture<Message> send(AccountId to, String text);

  /** Returns this member's conversations, the latest first, but for those with blocked people. */
  CompletableFuture<List<Conversation>> conversations();

  /** Returns the newest messages between this member and another. */
  CompletableFuture<MessagePage> with(AccountId other, int limit);

  /** Returns a conversation from a page's {@link MessagePage#next} on. */
  CompletableFuture<MessagePage> with(AccountId other, int limit, PostId next);

  /** Marks a conversation as read up to a message, on all devices. The other is not told. */
  CompletableFuture<Void> markRead(AccountId other, PostId upTo);

  /** Deletes a message that this member sent, for both. */
  CompletableFuture<Void> delete(AccountId other, PostId message);

  /** Tells {@code listener} with whom a conversation may have changed. */
  CompletableFuture<Registration> watch(Consumer<AccountId> listener);
}
