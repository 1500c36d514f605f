package io.rondo.sns.member;

import io.rondo.core.Registration;
import io.rondo.sns.Account;
import io.rondo.sns.AccountId;
import io.rondo.sns.Club;
import io.rondo.sns.Communities;
import io.rondo.sns.Event;
import io.rondo.sns.Member;
import io.rondo.sns.Messages;
import io.rondo.sns.People;
import io.rondo.sns.Posts;
import io.rondo.sns.Search;
import io.rondo.sns.community.RingCommunities;
import io.rondo.sns.message.RingMessages;
import io.rondo.sns.people.Friendships;
import io.rondo.sns.record.Listeners;
import io.rondo.sns.search.RingSearch;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** {@link Member}: the features, each over the same parts. */
final class RunningMember implements Member {
  private final Foundation parts;
  private final Registration resources;
  private final Club club;
  private final People people;
  private final Account account;
  private final RingCommunities communities;
  private final Messages messages;
  private final RingSearch search;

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
    communities = new RingCommunities(parts);
    messages = new RingMessages(parts);
    search = new RingSearch(parts);
  }

  /** Starts what the features do unasked, once the account's keys are known. */
  CompletableFuture<Void> start() {
    return CompletableFuture.allOf(communities.start(), search.start());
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
  public Communities communities() {
    return communities;
  }

  @Override
  public Messages messages() {
    return messages;
  }

  @Override
  public Search search() {
    return search;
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
