package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.Registration;
import io.rondo.sns.AccountId;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Tasks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The document in which each account lists its applications. */
final class Applications {
  private static final String DOCUMENT = "communities";
  private static final int MAX_COMMUNITIES = 1000;

  record Listing(List<Application> all) {
    Listing {
      checkArgument(
          all.size() <= MAX_COMMUNITIES, "an account has up to %s communities", MAX_COMMUNITIES);
    }
  }

  private final Foundation foundation;

  Applications(Foundation foundation) {
    this.foundation = foundation;
  }

  CompletableFuture<Map<Name, Application>> of(AccountId account) {
    return foundation
        .documents()
        .read(account, DOCUMENT, Listing.class)
        .thenApply(Applications::merge);
  }

  CompletableFuture<Optional<Application>> of(AccountId account, Name community) {
    return of(account).thenApply(all -> Optional.ofNullable(all.get(community)));
  }

  CompletableFuture<Void> put(Application application) {
    return change(all -> all.put(application.community(), application));
  }

  /** Notes a new administrator, unless the application has been withdrawn meanwhile. */
  CompletableFuture<Void> follow(Application old, AccountId administrator) {
    Application now = new Application(old.community(), administrator, old.founded(), old.number());
    return change(all -> all.replace(old.community(), old, now));
  }

  CompletableFuture<Void> withdraw(Name community) {
    return change(all -> all.remove(community));
  }

  CompletableFuture<Registration> watchOwn(Consumer<Map<Name, Application>> listener) {
    return foundation
        .documents()
        .watch(
            foundation.me(), DOCUMENT, Listing.class, versions -> listener.accept(merge(versions)));
  }

  private CompletableFuture<Void> change(Consumer<Map<Name, Application>> edit) {
    return Tasks.discard(
        foundation
            .documents()
            .update(
                DOCUMENT,
                Listing.class,
                versions -> {
                  Map<Name, Application> all = merge(versions);
                  edit.accept(all);
                  return new Listing(List.copyOf(all.values()));
                }));
  }

  private static Map<Name, Application> merge(List<Listing> versions) {
    Map<Name, Application> merged = new LinkedHashMap<>();
    versions.forEach(listing -> listing.all.forEach(it -> merged.putIfAbsent(it.community(), it)));
    return merged;
  }
}
