package io.rondo.sns.account;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.SignedBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import io.rondo.sns.Governance;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Listeners;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Mirror;
import io.rondo.sns.record.Tasks;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the {@link Roll} by following endorsements from the founder.
 *
 * <p>An invitation is a one-time key that its sponsor lists. The newcomer signs their account's id
 * with it, and is in from then on. When a device of the sponsor's next runs, it endorses that
 * account and drops the key, which is then worth nothing to anyone who finds it.
 */
public final class Admission implements Registration {
  /** The most accounts and open invitations that are read. The nearest to the founder count. */
  public static final int MAX_ACCOUNTS = 10_000;

  private static final String CLAIM = "claim";

  private final Root.Charter charter;
  private final Accounts accounts;
  private final SignedBucket<byte[]> bucket;
  private final Map<NodeId, Mirror<AccountId>> claims = new ConcurrentHashMap<>();
  private final Listeners<AccountId> listeners = new Listeners<>();
  private final Registration watch;
  private final Supplier<CompletableFuture<Roll>> fresh = Batches.shared(this::reread);
  private final AtomicLong changes = new AtomicLong();

  private record Known(long changes, CompletableFuture<Roll> roll) {}

  private volatile @Nullable Known known;

  /** Makes one that reads nothing yet. */
  public Admission(Node node, Root.Charter charter, Accounts accounts) {
    this.charter = charter;
    this.accounts = accounts;
    bucket = node.signed("sns/claims/1", byte[].class);
    watch = accounts.watch(this::onChange);
  }

  private void onChange(AccountId account) {
    if (maySponsor(account)) {
      changes.incrementAndGet();
    }
    listeners.tell(account);
  }

  /** Tells {@code listener} of each account whose records or invitations have changed. */
  public Registration watch(Consumer<AccountId> listener) {
    return listeners.watch(listener);
  }

  /** Returns what the club is. */
  public Root.Charter charter() {
    return charter;
  }

  /** Says whether an account's invitations, endorsements and votes could count. */
  public boolean maySponsor(AccountId account) {
    return charter.governance() == Governance.ENDORSEMENTS || account.equals(charter.founder());
  }

  /**
   * Returns the roll as it was some milliseconds ago, with no round trip if nothing has changed.
   */
  public CompletableFuture<Roll> roll() {
    long now = changes.get();
    Known last = known;
    if (last == null || last.changes != now || last.roll.isCompletedExceptionally()) {
      last = new Known(now, new Crawl(false).run());
      known = last;
    }
    return last.roll;
  }

  /** Reads the roll from the ring, which without an operator reads every account. */
  public CompletableFuture<Roll> freshRoll() {
    return fresh.get();
  }

  private CompletableFuture<Roll> reread() {
    return new Crawl(true).run().whenComplete((roll, failure) -> changes.incrementAndGet());
  }

  /** Returns the roll from the ring if that takes a few reads, and else as {@link #roll}. */
  public CompletableFuture<Roll> recentRoll() {
    return charter.governance() == Governance.OPERATOR ? freshRoll() : roll();
  }

  /** Spends an invitation on an account. */
  public CompletableFuture<Void> claim(Identity ticket, AccountId account) {
    return Tasks.discard(bucket.put(ticket, CLAIM, Format.encode(account)));
  }

  /** Returns who has used an invitation. One whose account was never finished has not. */
  public CompletableFuture<Optional<AccountId>> claimant(
      AccountId sponsor, NodeId ticket, boolean fresh) {
    Mirror<AccountId> claim =
        claims.computeIfAbsent(
            ticket,
            unused ->
                new Mirror<>(
                    bucket,
                    ticket,
                    CLAIM,
                    bytes -> Format.decode(bytes, AccountId.class),
                    () -> onChange(sponsor)));
    return Maybe.ifPresent(claim.get(fresh), accounts::get)
        .thenApply(found -> found.map(Dossier::id));
  }

  @Override
  public void close() {
    watch.close();
    claims.values().forEach(Mirror::close);
  }

  private final class Crawl {
    private final boolean fresh;
    private final Set<AccountId> met = new HashSet<>(Set.of(charter.founder()));
    private final Map<AccountId, Statement> sponsors = new ConcurrentHashMap<>();
    private final Map<AccountId, List<AccountId>> endorsements = new ConcurrentHashMap<>();
    private int ticketsLeft = MAX_ACCOUNTS;

    Crawl(boolean fresh) {
      this.fresh = fresh;
    }

    CompletableFuture<Roll> run() {
      return visit(List.of(charter.founder()));
    }

    private CompletableFuture<Roll> visit(List<AccountId> level) {
      if (level.isEmpty()) {
        return completedFuture(Roll.of(charter, sponsors, endorsements));
      }
      return Maybe.present(level, id -> accounts.get(id, fresh))
          .thenCompose(
              found ->
                  Futures.map(
                      found.stream()
                          .filter(it -> it.household().root().charter().equals(charter))
                          .toList(),
                      this::endorsedBy))
          .thenCompose(
              named ->
                  visit(
                      named.stream()
                          .flatMap(List::stream)
                          .filter(id -> maySponsor(id) && met.size() < MAX_ACCOUNTS && met.add(id))
                          .toList()));
    }

    private CompletableFuture<List<AccountId>> endorsedBy(Dossier sponsor) {
      Statement stated = sponsor.statement();
      List<NodeId> tickets = sponsor.tickets().stream().limit(ticketsLeft).toList();
      ticketsLeft -= tickets.size();
      return Maybe.present(tickets, ticket -> claimant(sponsor.id(), ticket, fresh))
          .thenApply(
              newcomers -> {
                List<AccountId> all =
                    Stream.concat(sponsor.endorsed().stream(), newcomers.stream())
                        .distinct()
                        .limit(MAX_ACCOUNTS)
                        .toList();
                sponsors.put(sponsor.id(), stated);
                endorsements.put(sponsor.id(), all);
                return all;
              });
    }
  }
}
