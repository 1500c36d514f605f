package io.rondo.sns.community;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Tasks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Members' documents within a community, which are encrypted if it is closed. */
final class Shelves {
  private final Foundation foundation;
  private final CommunityKeys keys;

  Shelves(Foundation foundation, CommunityKeys keys) {
    this.foundation = foundation;
    this.keys = keys;
  }

  /** Returns a document's versions, as {@link Documents#read} does. */
  <T> CompletableFuture<List<T>> read(Roster roster, AccountId owner, String what, Class<T> type) {
    return foundation
        .documents()
        .read(owner, roster.document(what), Locked.class)
        .thenCompose(
            versions -> Maybe.present(versions, it -> open(roster, owner, what, it, type)));
  }

  /** Reads one document of each of {@code owners}. */
  <T> CompletableFuture<ListMultimap<AccountId, T>> readAll(
      Roster roster, Set<AccountId> owners, String what, Class<T> type) {
    return Futures.map(
            owners, owner -> read(roster, owner, what, type).thenApply(it -> Map.entry(owner, it)))
        .thenApply(
            found -> {
              ListMultimap<AccountId, T> all = LinkedListMultimap.create();
              found.forEach(each -> all.putAll(each.getKey(), each.getValue()));
              return all;
            });
  }

  CompletableFuture<Void> put(Roster roster, String what, Object value) {
    return lock(roster, what, value)
        .thenCompose(locked -> foundation.documents().put(roster.document(what), locked));
  }

  CompletableFuture<Void> remove(Roster roster, String what) {
    String name = roster.document(what);
    return foundation
        .documents()
        .remove(name)
        .thenCompose(removed -> foundation.leftovers().eraseEarlier(name));
  }

  /** Replaces one of this account's documents by what {@code fold} makes of its versions. */
  <T> CompletableFuture<Void> update(
      Roster roster, String what, Class<T> type, Function<List<T>, T> fold) {
    return Tasks.discard(
        foundation
            .documents()
            .revise(
                roster.document(what),
                Locked.class,
                versions ->
                    Maybe.present(versions, it -> open(roster, foundation.me(), what, it, type))
                        .thenCompose(values -> lock(roster, what, fold.apply(values)))
                        .thenApply(Optional::of)));
  }

  private CompletableFuture<Locked> lock(Roster roster, String what, Object value) {
    return keys.current(roster)
        .thenApply(key -> Locked.of(key, contextOf(roster, foundation.me(), what), value));
  }

  private <T> CompletableFuture<Optional<T>> open(
      Roster roster, AccountId owner, String what, Locked locked, Class<T> type) {
    return roster.charter().isClosed()
        ? keys.find(roster, owner, locked.key())
            .thenApply(
                key -> key.flatMap(it -> locked.open(it, contextOf(roster, owner, what), type)))
        : completedFuture(Format.decode(locked.bytes(), type));
  }

  private static String contextOf(Roster roster, AccountId owner, String what) {
    return owner + "/" + roster.document(what);
  }
}
