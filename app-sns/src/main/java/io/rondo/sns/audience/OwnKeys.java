package io.rondo.sns.audience;

import static java.util.stream.Collectors.toSet;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.Facts;
import io.rondo.sns.account.Self;
import io.rondo.sns.people.Persons;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.ContentKey;
import io.rondo.sns.record.Keyrings;
import io.rondo.sns.record.Keys;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Readers;
import io.rondo.sns.record.Tasks;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The keys of this account's audiences: one keyring for each number of steps. */
public final class OwnKeys {
  private final Self self;
  private final Persons persons;
  private final Keyrings keyrings;
  private final Batches<Integer, Boolean, ContentKey> renewals = new Batches<>(this::renew);

  /** Puts the parts together. */
  public OwnKeys(Self self, Persons persons, Keyrings keyrings) {
    this.self = self;
    this.persons = persons;
    this.keyrings = keyrings;
  }

  static String ringOf(int steps) {
    return Audience.within(steps).toString();
  }

  /** Returns a key that nobody has who is not within {@code steps} at this moment. */
  public CompletableFuture<ContentKey> forWriting(int steps) {
    return renewals.submit(steps, true);
  }

  /** Seals an audience's key to its newcomers, or replaces it, if it has one and that is due. */
  public CompletableFuture<Void> tend(int steps) {
    return Tasks.discard(
        Maybe.ifPresent(
            keyrings.outline(self.id(), ringOf(steps)),
            ring ->
                readers(steps, false, false)
                    .thenCompose(
                        wanted ->
                            ring.current().size() == 1
                                    && keyrings
                                        .known(self.id(), ringOf(steps))
                                        .map(Keys::barred)
                                        .equals(Optional.of(wanted.barred()))
                                    && ring.readers().equals(idsOf(wanted))
                                ? Maybe.none()
                                : renewals.submit(steps, false).thenApply(Optional::of))));
  }

  private static Set<NodeId> idsOf(Readers readers) {
    return readers.keys().stream().map(PublicIdentity::id).collect(toSet());
  }

  private CompletableFuture<ContentKey> renew(int steps, List<Boolean> forWriting) {
    return keyrings.keyFor(
        ringOf(steps),
        () -> self.sync().thenCompose(synced -> readers(steps, true, forWriting.contains(true))));
  }

  /**
   * A friend may have passed the key to someone who has since gone again, and whom no list of
   * readers ever showed. So before writing, any change in the circle is reason to replace it.
   */
  private CompletableFuture<Readers> readers(int steps, boolean fresh, boolean forWriting) {
    List<AccountId> barred = steps > 1 ? self.facts().tied(Facts.Tie.BLOCKED) : List.of();
    return persons
        .circle(self.id(), steps, barred, fresh)
        .thenApply(
            circle -> {
              if (!circle.has(self.id())) {
                throw new SnsException(Reason.NOT_A_MEMBER, "this account is not a member");
              }
              return new Readers(
                  circle.everyone().stream().map(Dossier::readingKey).toList(),
                  barred,
                  fresh
                      ? Optional.of(new Readers.Basis(circle.version(), forWriting && steps > 0))
                      : Optional.empty(),
                  List.of());
            });
  }
}
