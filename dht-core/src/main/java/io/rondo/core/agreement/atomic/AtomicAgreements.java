package io.rondo.core.agreement.atomic;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Utf8;
import com.google.common.collect.Comparators;
import io.rondo.core.agreement.AgreementGroup;
import io.rondo.core.agreement.Agreements;
import io.rondo.core.agreement.Atomics;
import io.rondo.core.agreement.Candidacy;
import io.rondo.core.agreement.GroupId;
import io.rondo.core.agreement.GroupSpec;
import io.rondo.core.agreement.Lease;
import io.rondo.core.agreement.ReplicaContext;
import io.rondo.core.agreement.ReplicaCounts;
import io.rondo.core.agreement.StateMachine;
import io.rondo.core.agreement.internal.Agreement;
import io.rondo.core.agreement.internal.Caller;
import io.rondo.core.agreement.internal.Facilities;
import io.rondo.core.agreement.internal.Surroundings;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.runtime.Loop;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Names;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's {@link Agreements}: agreement, and the atomic values and locks that every member hosts.
 */
public final class AtomicAgreements implements Agreements {
  private static final Duration SHORTEST_LEASE = Duration.ofSeconds(1);
  private static final Duration LONGEST_LEASE = Duration.ofDays(1);
  private static final Duration FOREVER = Duration.ofDays(36_500);

  private final Surroundings around;
  private final Facilities facilities;
  private final Agreement agreement;
  private final Set<Bid> bids = new LinkedHashSet<>();
  private final Set<Campaign> campaigns = new LinkedHashSet<>();

  /** Creates the groups of a node. */
  public AtomicAgreements(Surroundings around, Agreement agreement) {
    this.around = around;
    this.agreement = agreement;
    facilities = around.facilities();
    agreement.host(Register.TYPE, context -> new Register());
  }

  /** Gives up this node's locks, and waits a while for its jobs to end. It runs on the loop. */
  public CompletableFuture<Boolean> resign() {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    Loop.Timer limit = around.loop().schedule(around.timeout(), () -> over.complete(false));
    around
        .loop()
        .supervise(
            Attempts.gather(campaigns, Campaign::withdraw).thenRun(() -> over.complete(true)));
    List.copyOf(bids).forEach(bid -> around.loop().supervise(bid.giveUp()));
    return over.whenComplete((done, failure) -> limit.cancel());
  }

  /** Ends every lease, as the node has stopped. It runs on the loop. */
  public void stop() {
    List.copyOf(bids).forEach(Bid::end);
  }

  @Override
  public CompletableFuture<Atomics> atomics(String name) {
    GroupSpec spec = GroupSpec.of(name, Register.TYPE);
    return facilities.call(() -> agreement.create(spec).thenApply(Handle::new));
  }

  @Override
  public CompletableFuture<Optional<Atomics>> findAtomics(String name) {
    Names.check("a group", name);
    return facilities.call(
        () -> agreement.find(name, Register.TYPE).thenApply(found -> found.map(Handle::new)));
  }

  @Override
  public void host(String type, Function<ReplicaContext, StateMachine> machines) {
    agreement.host(type, machines);
  }

  @Override
  public CompletableFuture<AgreementGroup> create(GroupSpec spec) {
    requireNonNull(spec, "spec");
    return facilities.call(() -> agreement.create(spec).thenApply(AgreementGroup.class::cast));
  }

  @Override
  public CompletableFuture<Optional<AgreementGroup>> find(String name) {
    Names.check("a group", name);
    return facilities.call(
        () -> agreement.find(name, null).thenApply(found -> found.map(AgreementGroup.class::cast)));
  }

  @Override
  public AgreementGroup open(GroupId id) {
    return agreement.open(id);
  }

  @Override
  public CompletableFuture<ReplicaCounts> countsOn(Peer member) {
    return facilities.call(() -> agreement.countsOn(member));
  }

  @Override
  public CompletableFuture<AgreementGroup> recover(String name) {
    Names.check("a group", name);
    return facilities.call(() -> agreement.recover(name).thenApply(AgreementGroup.class::cast));
  }

  private final class Handle implements Atomics {
    private final Caller group;

    Handle(Caller group) {
      this.group = group;
    }

    @Override
    public AgreementGroup group() {
      return group;
    }

    @Override
    public CompletableFuture<Optional<String>> get(String key) {
      return call(Request.onValue(Request.Op.GET, key, null, null), Request::valueOf);
    }

    @Override
    public CompletableFuture<Optional<String>> set(String key, @Nullable String value) {
      return call(Request.onValue(Request.Op.SET, key, null, value), Request::valueOf);
    }

    @Override
    public CompletableFuture<Boolean> compareAndSet(
        String key, @Nullable String expected, @Nullable String update) {
      return call(Request.onValue(Request.Op.SWAP, key, expected, update), Request::isSome);
    }

    @Override
    public CompletableFuture<Long> increment(String key, long delta) {
      return call(
          new Request(Request.Op.ADD, 0, delta, key, null, null),
          sum -> Long.parseLong(Request.valueOf(sum).orElseThrow()));
    }

    private <T> CompletableFuture<T> call(Request request, Function<byte[], T> decode) {
      try {
        byte[] bytes = request.toBytes();
        return request.op() == Request.Op.GET
            ? group.query(bytes, decode)
            : group.submit(bytes, decode);
      } catch (LimitExceededException e) {
        return failedFuture(e);
      }
    }

    @Override
    public CompletableFuture<Optional<Lease>> tryLock(String key, Duration lease) {
      return tryLock(key, lease, Duration.ZERO);
    }

    @Override
    public CompletableFuture<Optional<Lease>> tryLock(
        String key, Duration lease, Duration patience) {
      checkArgument(!patience.isNegative(), "patience cannot be negative, got %s", patience);
      Supplier<Bid> bidder = bidder(key, lease, Comparators.min(patience, FOREVER));
      AtomicReference<Bid> made = new AtomicReference<>();
      CompletableFuture<Optional<Lease>> result =
          facilities.call(
              () -> {
                Bid bid = bidder.get();
                made.set(bid);
                return bid.granted.thenApply(
                    granted -> granted ? Optional.of(bid) : Optional.empty());
              });
      // Whoever cancels the wait, or times it out, must not be left holding the lock unawares.
      var unused =
          result.exceptionally(
              failure -> {
                facilities.post(() -> Optional.ofNullable(made.get()).ifPresent(Bid::close));
                return Optional.empty();
              });
      return result;
    }

    @Override
    public Candidacy lead(String key, Duration lease, Consumer<Lease> job) {
      Campaign campaign =
          new Campaign(around, bidder(key, lease, FOREVER), requireNonNull(job, "job"));
      facilities.post(
          () -> {
            campaigns.removeIf(Campaign::isOver);
            campaigns.add(campaign);
            campaign.stand();
          });
      return campaign;
    }

    private Supplier<Bid> bidder(String key, Duration lease, Duration patience) {
      checkArgument(
          lease.compareTo(SHORTEST_LEASE) >= 0 && lease.compareTo(LONGEST_LEASE) <= 0,
          "a lease is from a second to a day, got %s",
          lease);
      checkArgument(
          Utf8.encodedLength(key) <= Request.MAX_KEY_BYTES,
          "a key has at most %s bytes",
          Request.MAX_KEY_BYTES);
      return () -> {
        Bid bid = new Bid(around, group, key, lease, patience);
        bids.add(bid);
        around.loop().supervise(bid.over.thenRun(() -> bids.remove(bid)));
        bid.ask();
        return bid;
      };
    }
  }
}
