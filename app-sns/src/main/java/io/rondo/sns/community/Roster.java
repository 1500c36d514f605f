package io.rondo.sns.community;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.sns.AccountId;
import io.rondo.sns.Community;
import io.rondo.sns.Person;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A community at one moment, as this member sees it.
 *
 * @param people those whom the list or the door names, if they are in good standing in the club
 * @param applied whether this account has applied to this administrator, or to a predecessor
 */
record Roster(
    Name name,
    Person administrator,
    Charter charter,
    Door.Callers callers,
    Map<AccountId, Person> people,
    AccountId self,
    boolean applied,
    boolean contested) {
  /** Returns the same under a charter that the ring may not have yet. */
  Roster under(Charter next) {
    return new Roster(name, administrator, next, callers, people, self, applied, contested);
  }

  Door door() {
    return Door.of(administrator.id(), charter, callers);
  }

  /** The members, and those who have left but whose wiki pages nobody has taken over yet. */
  Set<AccountId> contributors() {
    return Stream.concat(charter.members().stream(), door().joined().keySet().stream())
        .filter(people::containsKey)
        .collect(toCollection(LinkedHashSet::new));
  }

  Set<AccountId> members() {
    return Sets.difference(contributors(), door().left());
  }

  Community.Role role() {
    if (administrator.id().equals(self)) {
      return Community.Role.ADMINISTRATOR;
    }
    if (applied && members().contains(self)) {
      return Community.Role.MEMBER;
    }
    return applied && door().waiting().containsKey(self)
        ? Community.Role.ASKED
        : Community.Role.NONE;
  }

  Community view() {
    return new Community(
        charter.name(),
        charter.about(),
        charter.access(),
        administrator,
        members().size(),
        role(),
        contested);
  }

  boolean isReadable() {
    return !charter.isClosed() || view().isMember();
  }

  @CanIgnoreReturnValue
  Roster forReading() {
    return require(isReadable(), "is closed to all but its members");
  }

  @CanIgnoreReturnValue
  Roster forWriting() {
    return require(view().isMember(), "is written in by its members alone");
  }

  @CanIgnoreReturnValue
  Roster forAdministering() {
    return require(role() == Community.Role.ADMINISTRATOR, "has another administrator");
  }

  private Roster require(boolean allowed, String otherwise) {
    if (!allowed) {
      throw new SnsException(Reason.NOT_ALLOWED, "'" + charter.name() + "' " + otherwise);
    }
    return this;
  }

  /** Returns a member, or refuses. */
  @CanIgnoreReturnValue
  Person member(AccountId account) {
    if (!members().contains(account)) {
      throw new SnsException(Reason.NOT_FOUND, account + " is not in '" + charter.name() + "'");
    }
    return requireNonNull(people.get(account));
  }

  List<Person> byName(Collection<AccountId> accounts) {
    return accounts.stream()
        .flatMap(account -> Stream.ofNullable(people.get(account)))
        .sorted(comparing(Person::name, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  /** Names a member's document in this community. */
  String document(String what) {
    return "community/" + Long.toHexString(charter.founded()) + "/" + what + "/" + name;
  }
}
