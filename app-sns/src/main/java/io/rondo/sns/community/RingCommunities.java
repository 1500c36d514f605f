package io.rondo.sns.community;

import static java.util.Comparator.comparing;

import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Audience;
import io.rondo.sns.Communities;
import io.rondo.sns.Community;
import io.rondo.sns.Person;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import io.rondo.sns.PostPage;
import io.rondo.sns.SharedSecrets;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.Wiki;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Maybe;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** {@link Communities} on the ring. It also tells the blog who may read and write a board. */
public final class RingCommunities implements Communities {
  private final Foundation foundation;
  private final Applications applications;
  private final Rosters rosters;
  private final CommunityKeys keys;
  private final Shelves shelves;
  private final Administration administration;

  /** Makes them for one member, and reads nothing yet. */
  public RingCommunities(Foundation foundation) {
    this.foundation = foundation;
    applications = new Applications(foundation);
    rosters = new Rosters(foundation, applications);
    keys = new CommunityKeys(foundation, rosters);
    shelves = new Shelves(foundation, keys);
    administration =
        new Administration(
            foundation,
            applications,
            rosters,
            keys,
            new Editor(foundation, shelves, new Tips(shelves)));
    foundation.blog().serve(new CommunityBoards(rosters, keys));
    foundation.blog().onOwnChange((id, post) -> announce(post));
    foundation.onLeave(this::requireNoOffice);
  }

  /** Starts looking after this member's communities. */
  public CompletableFuture<Void> start() {
    return new Caretaker(foundation, applications, rosters, administration).start();
  }

  /** A deleted post no longer tells where it was. */
  private CompletableFuture<?> announce(Optional<Post> post) {
    if (post.isEmpty()) {
      return applications
          .of(foundation.me())
          .thenCompose(all -> Futures.map(all.keySet(), rosters::announce));
    }
    return post.get().audience() instanceof Audience.Board board
        ? rosters.announce(Name.of(board.community()))
        : Futures.done();
  }

  /** The list and the keys would be erased with the account, and the others left with nothing. */
  private CompletableFuture<Void> requireNoOffice() {
    return mine()
        .thenAccept(
            all ->
                all.stream().filter(it -> it.size() > 1).forEach(RingCommunities::requireNoOffice));
  }

  private static void requireNoOffice(Community community) {
    if (community.role() == Community.Role.ADMINISTRATOR) {
      throw new SnsException(
          Reason.NOT_ALLOWED, "hand over or dissolve '" + community.name() + "' before leaving");
    }
  }

  @Override
  public CompletableFuture<Community> create(String name, String about, Community.Access access) {
    return administration.found(name, about, access).thenCompose(founded -> view(Name.of(name)));
  }

  private CompletableFuture<Community> view(Name name) {
    return rosters.get(name).thenApply(Roster::view);
  }

  @Override
  public CompletableFuture<Optional<Community>> get(String name) {
    return rosters.find(Name.of(name)).thenApply(found -> found.map(Roster::view));
  }

  @Override
  public CompletableFuture<List<Community>> all() {
    return foundation
        .notices()
        .list(Rosters.DIRECTORY)
        .thenCompose(
            claims ->
                views(
                    Stream.concat(
                        Stream.of(foundation.me()), claims.stream().map(PostId::author))));
  }

  @Override
  public CompletableFuture<List<Community>> mine() {
    return views(Stream.of(foundation.me()))
        .thenApply(all -> all.stream().filter(it -> it.role() != Community.Role.NONE).toList());
  }

  private CompletableFuture<List<Community>> views(Stream<AccountId> applicants) {
    return Futures.map(applicants.distinct().toList(), applications::of)
        .thenApply(
            lists ->
                lists.stream()
                    .flatMap(list -> list.keySet().stream())
                    .distinct()
                    .sorted(comparing(Name::folded))
                    .toList())
        .thenCompose(names -> Maybe.present(names, rosters::find))
        .thenApply(found -> found.stream().map(Roster::view).toList());
  }

  @Override
  public CompletableFuture<List<Person>> members(String name) {
    return rosters.get(Name.of(name)).thenApply(roster -> roster.byName(roster.members()));
  }

  @Override
  public CompletableFuture<Community> join(String spelling) {
    Name name = Name.of(spelling);
    return foundation
        .persons()
        .requireMember()
        .thenCompose(ok -> rosters.get(name))
        .thenCompose(
            roster -> roster.role() == Community.Role.NONE ? apply(roster) : Futures.done())
        .thenCompose(applied -> view(name));
  }

  private CompletableFuture<Void> apply(Roster roster) {
    long number = foundation.feeds().nextNumber();
    return applications
        .put(
            new Application(
                roster.name(), roster.administrator().id(), roster.charter().founded(), number))
        .thenCompose(applied -> knock(roster.name()));
  }

  private CompletableFuture<Void> knock(Name name) {
    return foundation.notices().add(name.door(), rosters.pointerTo(foundation.me()));
  }

  @Override
  public CompletableFuture<Void> leave(String spelling) {
    Name name = Name.of(spelling);
    return foundation
        .persons()
        .requireMember()
        .thenCompose(ok -> view(name))
        .thenAccept(RingCommunities::requireNoOffice)
        .thenCompose(ok -> applications.withdraw(name))
        .thenCompose(withdrawn -> knock(name));
  }

  @Override
  public CompletableFuture<List<Person>> requests(String name) {
    return rosters.get(Name.of(name)).thenApply(it -> it.byName(it.door().waiting().keySet()));
  }

  @Override
  public CompletableFuture<Void> approve(String name, AccountId person) {
    return administration.approve(Name.of(name), person);
  }

  @Override
  public CompletableFuture<Void> remove(String name, AccountId person) {
    return administration.remove(Name.of(name), person);
  }

  @Override
  public CompletableFuture<Void> describe(String name, String about) {
    return administration.describe(Name.of(name), about);
  }

  @Override
  public CompletableFuture<Void> handOver(String name, AccountId successor) {
    return administration.handOver(Name.of(name), successor);
  }

  @Override
  public CompletableFuture<Void> dissolve(String name) {
    return administration.dissolve(Name.of(name));
  }

  @Override
  public CompletableFuture<PostPage> board(String name, int limit) {
    return board(name, limit, Optional.empty());
  }

  @Override
  public CompletableFuture<PostPage> board(String name, int limit, PostId next) {
    return board(name, limit, Optional.of(next));
  }

  private CompletableFuture<PostPage> board(String name, int limit, Optional<PostId> next) {
    return rosters
        .forReading(Name.of(name))
        .thenCompose(it -> foundation.blog().page(it.members(), it.view().board(), limit, next));
  }

  @Override
  public Wiki wiki(String name) {
    return new RingWiki(foundation, rosters, shelves, Name.of(name));
  }

  @Override
  public SharedSecrets secrets(String name) {
    return new RingSecrets(foundation, rosters, shelves, Name.of(name));
  }

  @Override
  public CompletableFuture<Registration> watch(String spelling, Runnable listener) {
    Name name = Name.of(spelling);
    return Futures.map(
            List.of(name.door(), name.news()),
            topic -> foundation.notices().watch(topic, notice -> listener.run()))
        .thenApply(watches -> () -> watches.forEach(Registration::close));
  }
}
