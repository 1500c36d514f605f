package io.rondo.sns.people;

import io.rondo.core.Registration;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Notices;
import io.rondo.sns.record.Tasks;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The notices by which people learn that someone has stated or ended a friendship. They prove
 * nothing: the FOAF documents do.
 */
public final class Requests {
  private static final long ASKING = 0;
  private static final long ENDED = 1;

  private final AccountId self;
  private final Notices notices;
  private final Supplier<CompletableFuture<Void>> refresh = Batches.shared(this::read);
  private volatile Set<PostId> waiting = Set.of();

  /** Opens those of one account. */
  public Requests(AccountId self, Notices notices) {
    this.self = self;
    this.notices = notices;
  }

  /** Reads this account's notices again. */
  public CompletableFuture<Void> refresh() {
    return refresh.get();
  }

  private CompletableFuture<Void> read() {
    return notices.list(topicOf(self)).thenAccept(all -> waiting = Set.copyOf(all));
  }

  /** Tells {@code listener} of each sender whose notice comes or goes. */
  public CompletableFuture<Registration> watch(Consumer<AccountId> listener) {
    return notices.watch(
        topicOf(self),
        notice ->
            Tasks.background(
                "reading requests", refresh().thenRun(() -> listener.accept(notice.author()))));
  }

  boolean isFrom(AccountId other) {
    return waiting.contains(new PostId(other, ASKING));
  }

  List<AccountId> asking() {
    return senders(ASKING);
  }

  /** Returns those who say that they have ended a friendship. */
  public List<AccountId> ended() {
    return senders(ENDED);
  }

  private List<AccountId> senders(long kind) {
    return waiting.stream().filter(it -> it.number() == kind).map(PostId::author).sorted().toList();
  }

  CompletableFuture<Void> ask(AccountId other) {
    return notices.add(topicOf(other), new PostId(self, ASKING));
  }

  CompletableFuture<Void> end(AccountId other) {
    return CompletableFuture.allOf(
        notices.remove(topicOf(other), new PostId(self, ASKING)),
        notices.add(topicOf(other), new PostId(self, ENDED)));
  }

  /** Takes away all notices from one sender. */
  public CompletableFuture<Void> dismiss(AccountId other) {
    return CompletableFuture.allOf(
            dismissEnd(other), notices.remove(topicOf(self), new PostId(other, ASKING)))
        .thenCompose(removed -> refresh());
  }

  /** Takes away a sender's notice of an end. */
  public CompletableFuture<Void> dismissEnd(AccountId other) {
    return notices.remove(topicOf(self), new PostId(other, ENDED));
  }

  private static String topicOf(AccountId account) {
    return "friends/" + account;
  }
}
