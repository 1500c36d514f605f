package io.rondo.sns.account;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.Signed;
import io.rondo.core.SignedBucket;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import io.rondo.sns.account.Household.Seat;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Listeners;
import io.rondo.sns.record.Maybe;
import io.rondo.sns.record.Mirror;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Signers;
import io.rondo.sns.record.Tasks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The public records of each account that has been asked for, kept current by watches. */
public final class Accounts implements Signers, Registration {
  private static final String ROOT = "root";
  private static final String CARD = "card/";

  private final SignedBucket<byte[]> bucket;
  private final Map<AccountId, Tracked> tracked = new ConcurrentHashMap<>();
  private final Listeners<AccountId> listeners = new Listeners<>();
  private volatile boolean closed;

  /** Opens those on a node's ring. */
  public Accounts(Node node) {
    bucket = node.signed("sns/accounts/1", byte[].class);
  }

  /** Returns an account as it was some milliseconds ago, with no round trip if it is known. */
  public CompletableFuture<Optional<Dossier>> get(AccountId id) {
    return get(id, false);
  }

  /** Reads an account from the ring. */
  public CompletableFuture<Optional<Dossier>> fresh(AccountId id) {
    return get(id, true);
  }

  /** Either of {@link #get(AccountId)} and {@link #fresh}. */
  public CompletableFuture<Optional<Dossier>> get(AccountId id, boolean fresh) {
    return household(id, fresh).thenApply(found -> found.flatMap(Household::dossier));
  }

  /** Returns an account's devices, which it has before it has said anything. */
  public CompletableFuture<Optional<Household>> household(AccountId id, boolean fresh) {
    if (closed) {
      return failedFuture(new IllegalStateException("this member is closed"));
    }
    Tracked account = tracked.computeIfAbsent(id, Tracked::new);
    return account
        .root
        .get(fresh)
        .thenCompose(
            root -> {
              if (root.isEmpty() || closed) {
                // Ids that stand for nothing cost nothing to make, and must not pile up here.
                tracked.remove(id, account);
                account.close();
                return Maybe.none();
              }
              return account.seat(root.get(), fresh).thenApply(Optional::of);
            });
  }

  @Override
  public CompletableFuture<List<NodeId>> devicesOf(AccountId account) {
    return household(account, false)
        .thenApply(
            found -> found.map(Household::seats).orElse(List.of()).stream().map(Seat::id).toList());
  }

  @Override
  public Registration watch(Consumer<AccountId> listener) {
    return listeners.watch(listener);
  }

  /** Publishes an account's root. */
  public CompletableFuture<Void> write(Identity account, Root root) {
    return bucket
        .put(account, ROOT, Format.encode(root))
        .thenCompose(written -> Tasks.discard(household(new AccountId(account.id()), true)));
  }

  /** Publishes a device's card. Its key names the account, so no other can claim the device's. */
  CompletableFuture<Void> write(Pen pen, Card card) {
    byte[] bytes = Format.encode(card);
    Tracked own = tracked.computeIfAbsent(pen.account(), Tracked::new);
    checkArgument(own.parse(bytes).isPresent(), "the profile cannot be written as FOAF");
    return bucket
        .put(pen.device(), CARD + pen.account(), bytes)
        .thenAccept(sequence -> own.cardOf(pen.device().id()).offer(new Signed<>(bytes, sequence)));
  }

  @Override
  public void close() {
    closed = true;
    tracked.values().forEach(Tracked::close);
  }

  private final class Tracked {
    private final AccountId id;
    private final Mirror<Root> root;
    private final Map<NodeId, Mirror<Stated>> cards = new ConcurrentHashMap<>();
    private volatile Optional<Stated> lastParsed = Optional.empty();

    Tracked(AccountId id) {
      this.id = id;
      root =
          new Mirror<>(
              bucket,
              id.key(),
              ROOT,
              bytes ->
                  Format.decode(bytes, Root.class).filter(it -> it.key().id().equals(id.key())),
              () -> listeners.tell(id));
    }

    /** An account's devices mostly make the same statement, whose RDF is then read once. */
    Optional<Stated> parse(byte[] card) {
      Optional<Stated> stated = Stated.parse(id, card, lastParsed);
      lastParsed = stated;
      return stated;
    }

    Mirror<Stated> cardOf(NodeId device) {
      return cards.computeIfAbsent(
          device,
          unused -> new Mirror<>(bucket, device, CARD + id, this::parse, () -> listeners.tell(id)));
    }

    CompletableFuture<Household> seat(Root signed, boolean fresh) {
      List<Seat> first =
          signed.devices().stream()
              .map(device -> new Seat(device, Optional.empty(), Optional.empty()))
              .toList();
      return descend(first, new HashSet<>(signed.removed()), new ArrayList<>(), fresh)
          .thenApply(seats -> new Household(signed, seats));
    }

    private CompletableFuture<List<Seat>> descend(
        List<Seat> named, Set<NodeId> passed, List<Seat> seats, boolean fresh) {
      List<Seat> level =
          named.stream()
              .filter(seat -> passed.add(seat.id()))
              .limit(Household.MAX_DEVICES - seats.size())
              .toList();
      if (level.isEmpty()) {
        return completedFuture(seats);
      }
      return Futures.map(
              level,
              seat ->
                  cardOf(seat.id())
                      .get(fresh)
                      .thenApply(stated -> new Seat(seat.certificate(), seat.parent(), stated)))
          .thenCompose(
              read -> {
                seats.addAll(read);
                List<Seat> next = new ArrayList<>();
                for (Seat parent : read) {
                  for (Certificate child : parent.linked()) {
                    next.add(new Seat(child, Optional.of(parent.id()), Optional.empty()));
                  }
                }
                return descend(next, passed, seats, fresh);
              });
    }

    void close() {
      root.close();
      cards.values().forEach(Mirror::close);
    }
  }
}
