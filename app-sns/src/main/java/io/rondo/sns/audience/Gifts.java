package io.rondo.sns.audience;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toSet;

import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.ReadingKeys;
import io.rondo.sns.people.Persons;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Keyrings;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Sealed;
import io.rondo.sns.record.Tasks;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * An author's keys, as passed on by one reader to a friend whom the author's keyring does not yet
 * name. A gift is a document of the giver's, so it waits for its reader and outlasts the giver's
 * session. A false one does no harm, as a key's id is its hash.
 */
public record Gifts(
    AccountId self,
    Documents documents,
    Keyrings keyrings,
    ReadingKeys readingKeys,
    Persons persons) {
  private static final int FRIENDS_OF_FRIENDS = 2;

  /** Returns an audience's keys as this account has them, from the author or from friends. */
  CompletableFuture<List<Keys>> held(AccountId author, int steps) {
    return keyrings
        .open(author, OwnKeys.ringOf(steps))
        .thenCompose(
            own -> own.isPresent() ? completedFuture(List.of(own.get())) : received(author, steps));
  }

  CompletableFuture<List<Keys>> received(AccountId author, int steps) {
    String name = nameOf(self, author, steps);
    return holders(author, steps)
        .thenCompose(
            friends ->
                Maybe.present(
                    friends,
                    friend ->
                        documents
                            .newest(friend.id(), name, Sealed.class)
                            .thenApply(
                                gift ->
                                    gift.flatMap(
                                        it -> it.open(readingKeys.all(), name, Keys.class)))));
  }

  /** Returns those of our friends who are in an audience, if we are in it too. */
  CompletableFuture<List<Dossier>> holders(AccountId author, int steps) {
    return persons
        .circle(author, steps, List.of(), false)
        .thenCombine(
            persons.friends(),
            (audience, friends) ->
                friends.stream()
                    .filter(friend -> !friend.id().equals(author))
                    .filter(friend -> audience.has(self) && audience.has(friend.id()))
                    .toList());
  }

  CompletableFuture<Void> give(Dossier reader, AccountId author, int steps, Keys keys) {
    String name = nameOf(reader.id(), author, steps);
    try {
      return documents.put(name, Sealed.of(reader.readingKey(), name, keys));
    } catch (IllegalArgumentException e) {
      return Futures.done(); // Nothing can be sealed to the key that this reader has published.
    }
  }

  /**
   * New friends of ours have become friends of friends of all the others. This passes on each one's
   * key to those who lack it, so that nobody need be online when they come to read.
   */
  public CompletableFuture<Void> introduce(List<Dossier> newcomers, List<Dossier> friends) {
    Set<AccountId> fresh = newcomers.stream().map(Dossier::id).collect(toSet());
    return newcomers.isEmpty()
        ? Futures.done()
        : Tasks.discard(
            Futures.map(
                friends,
                author -> passOn(author, fresh.contains(author.id()) ? friends : newcomers)));
  }

  private CompletableFuture<Optional<List<Void>>> passOn(Dossier author, List<Dossier> readers) {
    return Maybe.ifPresent(
        keyrings.outline(author.id(), OwnKeys.ringOf(FRIENDS_OF_FRIENDS)),
        ring -> {
          List<Dossier> lacking =
              readers.stream()
                  .filter(it -> !ring.readers().contains(it.readingKey().id()))
                  .toList();
          return lacking.isEmpty()
              ? Maybe.none()
              : Maybe.ifPresent(
                  keyrings.open(author.id(), OwnKeys.ringOf(FRIENDS_OF_FRIENDS)),
                  keys ->
                      Futures.map(
                              lacking.stream()
                                  .filter(it -> !keys.barred().contains(it.id()))
                                  .toList(),
                              reader -> give(reader, author.id(), FRIENDS_OF_FRIENDS, keys))
                          .thenApply(Optional::of));
        });
  }

  private static String nameOf(AccountId reader, AccountId author, int steps) {
    return "gift/" + reader + "/" + author + "/" + steps;
  }
}
