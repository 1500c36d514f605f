package io.rondo.sns.member;

import io.rondo.core.Registration;
import io.rondo.sns.Account;
import io.rondo.sns.AccountId;
import io.rondo.sns.Club;
import io.rondo.sns.Event;
import io.rondo.sns.Member;
import io.rondo.sns.People;
import io.rondo.sns.Posts;
import io.rondo.sns.people.Friendships;
import io.rondo.sns.record.Listeners;
import java.util.function.Consumer;

/** {@link Member}: the features, each over the same parts. */
final class RunningMember implements Member {
  private final Foundation parts;
  private final Registration resources;
  private final Club club;
  private final People people;
  private final Account account;

  RunningMember(Foundation parts, Registration resources) {
    this.parts = parts;
    this.resources = resources;
    club = new RunningClub(parts);
    people =
        new Friendships(
            parts.self(),
            parts.accounts(),
            parts.persons(),
            parts.requests(),
            parts.files(),
            parts.upkeep()::run);
    Links links = new Links(parts);
    parts.onClose(links);
    account = new RunningAccount(parts, people, club, links);
  }

  @Override
  public AccountId id() {
    return parts.me();
  }

  @Override
  public Account account() {
    return account;
  }

  @Override
  public Club club() {
    return club;
  }

  @Override
  public People people() {
    return people;
  }

  @Override
  public Posts posts() {
    return parts.blog();
  }

  @Override
  public Registration watch(Consumer<Event> listener) {
    return parts.events().watch(Listeners.detached(listener));
  }

  @Override
  public void close() {
    resources.close();
  }
}
