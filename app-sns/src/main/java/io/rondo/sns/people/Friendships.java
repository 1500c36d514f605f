package io.rondo.sns.people;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.rondo.core.error.LimitExceededException;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.FriendGraph;
import io.rondo.sns.People;
import io.rondo.sns.Person;
import io.rondo.sns.Relation;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.Standing;
import io.rondo.sns.Upload;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.Facts.Tie;
import io.rondo.sns.account.Self;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.StoredFile;
import io.rondo.sns.record.Uploads;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * {@link People}, over the FOAF documents.
 *
 * @param settle brings keys and subscriptions into line after a change
 */
public record Friendships(
    Self self,
    Accounts accounts,
    Persons persons,
    Requests notices,
    Uploads files,
    Supplier<CompletableFuture<Void>> settle)
    implements People {
  /** The most people that one account may call its friends. */
  public static final int MAX_FRIENDS = 5000;

  @Override
  public CompletableFuture<Optional<Person>> get(AccountId id) {
    return notices.refresh().thenCompose(read -> persons.fresh(id));
  }

  @Override
  public CompletableFuture<Optional<Upload>> picture(AccountId id) {
    return Maybe.ifPresent(
        Maybe.ifPresent(persons.shown(id), shown -> accounts.get(id)),
        account -> {
          StoredFile picture = account.statement().picture();
          return picture == null ? Maybe.none() : files.get(id, picture);
        });
  }

  @Override
  public CompletableFuture<List<Person>> friends() {
    return friendsOf(self.id());
  }

  @Override
  public CompletableFuture<List<Person>> friendsOf(AccountId id) {
    return persons
        .circle(id, 1, List.of(), false)
        .thenCompose(circle -> persons.all(idsOf(circle.others())));
  }

  @Override
  public CompletableFuture<List<Person>> requests() {
    return notices
        .refresh()
        .thenCompose(read -> Maybe.present(notices.asking(), accounts::fresh))
        .thenCompose(senders -> only(Relation.ASKING, idsOf(senders)));
  }

  @Override
  public CompletableFuture<List<Person>> asked() {
    return only(Relation.ASKED, self.facts().friends());
  }

  private CompletableFuture<List<Person>> only(Relation relation, List<AccountId> ids) {
    return persons
        .members(ids)
        .thenApply(all -> all.stream().filter(it -> it.relation() == relation).toList());
  }

  @Override
  public CompletableFuture<List<Person>> blocked() {
    return persons.all(self.facts().tied(Tie.BLOCKED));
  }

  @Override
  public CompletableFuture<Void> befriend(AccountId id) {
    return persons
        .requireMember()
        .thenCompose(allowed -> persons.requireOther(id))
        .thenCompose(
            other -> {
              if (other.standing() != Standing.MEMBER) {
                throw new SnsException(Reason.NOT_FOUND, other.name() + " is not a member");
              }
              if (self.facts().friends().size() >= MAX_FRIENDS) {
                throw new LimitExceededException(
                    "an account has up to " + MAX_FRIENDS + " friends");
              }
              return self.change(
                  facts -> facts.tie(id, facts.tieWith(id) == Tie.FRIEND ? Tie.FRIEND : Tie.ASKED));
            })
        .thenCompose(stated -> accounts.fresh(id))
        .thenCompose(
            other ->
                other.filter(it -> it.knows().contains(self.id())).isPresent()
                    ? notices.dismiss(id)
                    : notices.ask(id))
        .thenCompose(told -> settle.get());
  }

  @Override
  public CompletableFuture<Void> unfriend(AccountId id) {
    return part(id, tie -> tie == Tie.BLOCKED ? tie : Tie.NONE);
  }

  @Override
  public CompletableFuture<Void> block(AccountId id) {
    return part(id, tie -> Tie.BLOCKED);
  }

  private CompletableFuture<Void> part(AccountId id, UnaryOperator<Tie> change) {
    return persons
        .requireOther(id)
        .thenCompose(
            other ->
                self.change(facts -> facts.tie(id, change.apply(facts.tieWith(id))))
                    .thenCompose(
                        stated -> CompletableFuture.allOf(notices.end(id), notices.dismiss(id))))
        .thenCompose(told -> settle.get());
  }

  @Override
  public CompletableFuture<Void> unblock(AccountId id) {
    return self.change(
            facts -> facts.tie(id, facts.tieWith(id) == Tie.BLOCKED ? Tie.NONE : facts.tieWith(id)))
        .thenCompose(stated -> settle.get());
  }

  @Override
  public CompletableFuture<Optional<List<Person>>> pathTo(AccountId id) {
    return Maybe.ifPresent(
        persons.path(self.id(), id, Audience.MAX_STEPS),
        chain -> Maybe.present(idsOf(chain), persons::get).thenApply(Optional::of));
  }

  @Override
  public CompletableFuture<FriendGraph> graph(int steps) {
    return persons
        .circle(self.id(), new Audience.Steps(steps).steps(), List.of(), false)
        .thenCompose(
            circle ->
                Maybe.present(circle.steps().keySet(), persons::get)
                    .thenApply(
                        people ->
                            new FriendGraph(
                                Maps.uniqueIndex(people, Person::id),
                                circle.steps(),
                                friendsWithin(circle))));
  }

  private static Map<AccountId, Set<AccountId>> friendsWithin(Circle circle) {
    Map<AccountId, Dossier> all = Maps.uniqueIndex(circle.everyone(), Dossier::id);
    return Maps.toMap(
        all.keySet(),
        id ->
            requireNonNull(all.get(id)).knows().stream()
                .filter(other -> all.containsKey(other) && all.get(other).knows().contains(id))
                .collect(ImmutableSet.toImmutableSet()));
  }

  private static List<AccountId> idsOf(List<Dossier> people) {
    return people.stream().map(Dossier::id).toList();
  }
}
