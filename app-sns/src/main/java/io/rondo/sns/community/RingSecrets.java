package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Share;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import io.rondo.sns.SharedSecret;
import io.rondo.sns.SharedSecrets;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.community.Ledger.Deposit;
import io.rondo.sns.community.Ledger.Release;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.member.Seals;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Limits;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Sealed;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * {@link SharedSecrets} on the ring. A depositor keeps each share sealed to its holder, and a
 * holder releases one by keeping it sealed to the reader.
 */
final class RingSecrets implements SharedSecrets {
  record Shares(List<Sealed> envelopes) {}

  /** Every member's ledger at one moment. */
  private record Books(Roster roster, Map<AccountId, Ledger> ledgers) {
    Stream<Deposit> deposits() {
      return ledgers.entrySet().stream()
          .flatMap(
              each ->
                  each.getValue().deposits().stream()
                      .filter(deposit -> deposit.id().author().equals(each.getKey())));
    }

    Deposit deposit(PostId id) {
      return deposits()
          .filter(deposit -> deposit.id().equals(id))
          .findFirst()
          .orElseThrow(() -> new SnsException(Reason.NOT_FOUND, "there is no secret " + id));
    }

    Ledger of(AccountId member) {
      return ledgers.getOrDefault(member, Ledger.merge(List.of()));
    }

    /** Returns the holders whose shares a reader has. */
    List<AccountId> sources(Deposit deposit, AccountId reader) {
      Release release = new Release(deposit.id(), reader);
      return deposit.holders().stream()
          .filter(holder -> holder.equals(reader) || of(holder).releases().contains(release))
          .toList();
    }
  }

  private final Foundation foundation;
  private final Seals seals;
  private final Rosters rosters;
  private final Shelves shelves;
  private final Name community;

  RingSecrets(Foundation foundation, Rosters rosters, Shelves shelves, Name community) {
    this.foundation = foundation;
    this.rosters = rosters;
    this.shelves = shelves;
    this.community = community;
    seals = new Seals(foundation);
  }

  @Override
  public CompletableFuture<SharedSecret> deposit(
      String title, String text, int needed, Collection<AccountId> among) {
    List<AccountId> holders = among.stream().distinct().toList();
    checkArgument(needed >= 2, "a secret needs at least 2 shares, got %s", needed);
    byte[] secret = Limits.text("a secret", text, MAX_CHARS).getBytes(UTF_8);
    List<Share> shares = Share.split(secret, needed, holders.size());
    PostId id = new PostId(foundation.me(), foundation.feeds().nextNumber());
    Deposit deposit =
        new Deposit(id, title, needed, holders, shares.stream().map(Format::digest).toList());
    return rosters
        .forWriting(community)
        .thenCompose(
            roster -> {
              holders.forEach(roster::member);
              return Futures.map(
                      holders, it -> seals.seal(it, sharesOf(id), shares.get(holders.indexOf(it))))
                  .thenCompose(all -> shelves.put(roster, sharesOf(id), new Shares(all)))
                  .thenCompose(stored -> note(roster, own -> own.deposits().add(deposit)))
                  .thenApply(noted -> view(new Books(roster, Map.of()), deposit));
            });
  }

  @Override
  public CompletableFuture<List<SharedSecret>> list() {
    return rosters
        .forReading(community)
        .thenCompose(this::books)
        .thenApply(
            books ->
                books
                    .deposits()
                    .sorted(comparing(Deposit::id).reversed())
                    .map(it -> view(books, it))
                    .toList());
  }

  private SharedSecret view(Books books, Deposit deposit) {
    AccountId me = foundation.me();
    Roster roster = books.roster;
    List<AccountId> waiting =
        books.ledgers.keySet().stream()
            .filter(member -> deposit.holders().contains(me))
            .filter(member -> books.of(member).asks().contains(deposit.id()))
            .filter(member -> !books.sources(deposit, member).contains(me))
            .toList();
    return new SharedSecret(
        deposit.id(),
        roster.member(deposit.id().author()),
        deposit.title(),
        deposit.needed(),
        roster.byName(Sets.intersection(roster.members(), Set.copyOf(deposit.holders()))),
        books.sources(deposit, me).size(),
        books.of(me).asks().contains(deposit.id()),
        roster.byName(waiting));
  }

  @Override
  public CompletableFuture<Void> ask(PostId secret) {
    return ownBooks()
        .thenCompose(
            books -> note(books.roster, own -> own.asks().add(books.deposit(secret).id())));
  }

  @Override
  public CompletableFuture<Void> release(PostId secret, AccountId reader) {
    Release release = new Release(secret, reader);
    return ownBooks()
        .thenCompose(
            books -> {
              books.roster.member(reader);
              return ownShare(books.roster, books.deposit(secret))
                  .thenApply(
                      share ->
                          share.orElseThrow(
                              () ->
                                  new SnsException(
                                      Reason.NOT_ALLOWED, "this member holds no share")))
                  .thenCompose(share -> seals.seal(reader, sharesOf(secret), share))
                  .thenCompose(envelope -> shelves.put(books.roster, documentOf(release), envelope))
                  .thenCompose(stored -> note(books.roster, own -> own.releases().add(release)));
            });
  }

  @Override
  public CompletableFuture<Optional<String>> open(PostId secret) {
    return ownBooks()
        .thenCompose(
            books -> {
              Deposit deposit = books.deposit(secret);
              return Maybe.present(
                      books.sources(deposit, foundation.me()),
                      it -> shareOf(it, books.roster, deposit))
                  .thenApply(
                      shares ->
                          shares.size() < deposit.needed()
                              ? Optional.empty()
                              : Optional.of(new String(Share.combine(shares), UTF_8)));
            });
  }

  @Override
  public CompletableFuture<Void> delete(PostId secret) {
    return ownBooks()
        .thenCompose(
            books -> {
              Deposit deposit = books.deposit(secret);
              if (!secret.author().equals(foundation.me())) {
                throw new SnsException(Reason.NOT_ALLOWED, "only its depositor deletes a secret");
              }
              return shelves
                  .remove(books.roster, sharesOf(secret))
                  .thenCompose(
                      removed -> note(books.roster, own -> own.deposits().remove(deposit)));
            });
  }

  private CompletableFuture<Optional<Share>> shareOf(
      AccountId holder, Roster roster, Deposit deposit) {
    if (holder.equals(foundation.me())) {
      return ownShare(roster, deposit);
    }
    return shelves
        .read(roster, holder, documentOf(new Release(deposit.id(), foundation.me())), Sealed.class)
        .thenCompose(versions -> unseal(versions.stream(), holder, deposit));
  }

  private CompletableFuture<Optional<Share>> ownShare(Roster roster, Deposit deposit) {
    int place = deposit.holders().indexOf(foundation.me());
    if (place < 0) {
      return Maybe.none();
    }
    return shelves
        .read(roster, deposit.id().author(), sharesOf(deposit.id()), Shares.class)
        .thenApply(versions -> versions.stream().flatMap(it -> it.envelopes.stream().skip(place)))
        .thenCompose(own -> unseal(own, foundation.me(), deposit));
  }

  private CompletableFuture<Optional<Share>> unseal(
      Stream<Sealed> versions, AccountId holder, Deposit deposit) {
    String digest = deposit.digests().get(deposit.holders().indexOf(holder));
    return Maybe.ifPresent(
            completedFuture(versions.findFirst()),
            it -> seals.open(it, sharesOf(deposit.id()), Share.class))
        .thenApply(found -> found.filter(share -> Format.digest(share).equals(digest)));
  }

  private CompletableFuture<Books> ownBooks() {
    return rosters.forWriting(community).thenCompose(this::books);
  }

  private CompletableFuture<Books> books(Roster roster) {
    return shelves
        .readAll(roster, roster.members(), Ledger.DOCUMENT, Ledger.class)
        .thenApply(
            all ->
                new Books(
                    roster, Map.copyOf(Maps.transformValues(Multimaps.asMap(all), Ledger::merge))));
  }

  private CompletableFuture<Void> note(Roster roster, Consumer<Ledger> edit) {
    return shelves
        .update(
            roster,
            Ledger.DOCUMENT,
            Ledger.class,
            versions -> {
              Ledger own = Ledger.merge(versions);
              edit.accept(own);
              return own;
            })
        .thenCompose(noted -> rosters.announce(community));
  }

  private static String sharesOf(PostId secret) {
    return "shares/" + secret;
  }

  private static String documentOf(Release release) {
    return "share/" + release.secret() + "/" + release.reader();
  }
}
