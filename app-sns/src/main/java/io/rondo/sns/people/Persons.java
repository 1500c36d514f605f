package io.rondo.sns.people;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.sns.AccountId;
import io.rondo.sns.Governance;
import io.rondo.sns.Person;
import io.rondo.sns.Relation;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.Standing;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.Admission;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.Roll;
import io.rondo.sns.account.Self;
import io.rondo.sns.record.Maybe;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Accounts as this member sees them: with their standing, and what they are to us. */
public final class Persons {
  private static final Comparator<Person> BY_NAME =
      comparing(Person::name, String.CASE_INSENSITIVE_ORDER).thenComparing(Person::id);

  private final Self self;
  private final Accounts accounts;
  private final Admission admission;
  private final Requests requests;

  /** Puts the parts together. */
  public Persons(Self self, Accounts accounts, Admission admission, Requests requests) {
    this.self = self;
    this.accounts = accounts;
    this.admission = admission;
    this.requests = requests;
  }

  /**
   * Returns an account of this club as it was some milliseconds ago, or afresh if it was not in.
   */
  public CompletableFuture<Optional<Person>> get(AccountId id) {
    return get(id, admission.roll(), false);
  }

  /** Reads an account of this club from the ring. */
  public CompletableFuture<Optional<Person>> fresh(AccountId id) {
    return get(id, admission.recentRoll(), true);
  }

  private CompletableFuture<Optional<Person>> get(
      AccountId id, CompletableFuture<Roll> known, boolean fresh) {
    return Maybe.ifPresent(
        accounts.get(id, fresh),
        account ->
            known.thenCompose(
                roll -> {
                  if (!roll.concerns(account)) {
                    return Maybe.none();
                  }
                  boolean newcomer = roll.standingOf(account) == Standing.UNVOUCHED;
                  return (newcomer ? admission.freshRoll() : known)
                      .thenApply(newest -> Optional.of(describe(account, newest)));
                }));
  }

  /** Returns a member whose writings we show: this one, or one in good standing and not blocked. */
  public CompletableFuture<Optional<Person>> shown(AccountId id) {
    return get(id).thenApply(found -> found.filter(Persons::isShown));
  }

  /** See {@link #shown}. */
  public static boolean isShown(Person person) {
    return person.relation() == Relation.SELF
        || (person.standing() == Standing.MEMBER && person.relation() != Relation.BLOCKED);
  }

  /** Returns the present members among some accounts, by name. */
  public CompletableFuture<List<Person>> members(Collection<AccountId> ids) {
    return all(ids)
        .thenApply(all -> all.stream().filter(it -> it.standing() == Standing.MEMBER).toList());
  }

  /** Returns some accounts, by name. */
  public CompletableFuture<List<Person>> all(Collection<AccountId> ids) {
    return Maybe.present(ids, this::get).thenApply(all -> all.stream().sorted(BY_NAME).toList());
  }

  /** Fails unless this device may write, and its account is in good standing. */
  public CompletableFuture<Void> requireMember() {
    return self.household()
        .thenCompose(household -> get(self.id(), admission.recentRoll(), false))
        .thenAccept(
            me -> {
              Standing standing = me.map(Person::standing).orElse(Standing.UNVOUCHED);
              if (standing != Standing.MEMBER) {
                throw new SnsException(
                    Reason.NOT_A_MEMBER,
                    standing == Standing.EXPELLED
                        ? "this account has been expelled"
                        : "nobody in the club vouches for this account");
              }
            });
  }

  /** Returns another account of this club, or fails. */
  public CompletableFuture<Person> requireOther(AccountId id) {
    if (id.equals(self.id())) {
      return failedFuture(new SnsException(Reason.NOT_ALLOWED, "that is your own account"));
    }
    return fresh(id)
        .thenApply(
            found ->
                found.orElseThrow(
                    () -> new SnsException(Reason.NOT_FOUND, "the club has no account " + id)));
  }

  /** Returns those within some steps of a member, afresh or as they were some milliseconds ago. */
  public CompletableFuture<Circle> circle(
      AccountId centre, int steps, Collection<AccountId> barred, boolean fresh) {
    // Without an operator, reading the roll has just read everyone.
    boolean again = fresh && admission.charter().governance() == Governance.OPERATOR;
    Circle.Search search = new Circle.Search(steps, Set.copyOf(barred), again, Optional.empty());
    return (fresh ? admission.freshRoll() : admission.roll())
        .thenCompose(roll -> Circle.around(centre, accounts, roll, search));
  }

  /** Returns a shortest chain of up to {@code steps} friendships, with both ends. */
  public CompletableFuture<Optional<List<Dossier>>> path(AccountId from, AccountId to, int steps) {
    Circle.Search search = new Circle.Search(steps, Set.of(), false, Optional.of(to));
    return admission
        .roll()
        .thenCompose(roll -> Circle.around(from, accounts, roll, search))
        .thenApply(circle -> circle.pathTo(to));
  }

  /** Returns this member's friends as they were some milliseconds ago. */
  public CompletableFuture<List<Dossier>> friends() {
    return circle(self.id(), 1, List.of(), false).thenApply(Circle::others);
  }

  private Person describe(Dossier account, Roll roll) {
    return new Person(
        account.id(),
        account.profile(),
        Optional.ofNullable(account.statement().picture()).map(file -> file.blob().hex()),
        roll.standingOf(account),
        relationTo(account));
  }

  private Relation relationTo(Dossier other) {
    if (other.id().equals(self.id())) {
      return Relation.SELF;
    }
    boolean stated = other.knows().contains(self.id());
    return switch (self.facts().tieWith(other.id())) {
      case BLOCKED -> Relation.BLOCKED;
      case ASKED, FRIEND -> stated ? Relation.FRIEND : Relation.ASKED;
      case NONE -> stated && requests.isFrom(other.id()) ? Relation.ASKING : Relation.NONE;
    };
  }
}
