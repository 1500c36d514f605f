package io.rondo.core.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.async.Futures;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.runtime.Attempts;
import io.rondo.core.transport.Address;
import io.rondo.core.transport.Peer;
import io.rondo.core.transport.internal.Rpc;
import io.rondo.core.transport.internal.Transport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The addresses that the user named. Each round resolves them afresh and greets whoever is there.
 */
public final class Seeds {
  static final Rpc<Greeting, Standing> GREET =
      Rpc.control("ring/greet/1", Greeting.class, Standing.class);

  private static final int MAX_ADDRESSES_A_NAME = 64;

  /**
   * @param joining whether the sender wants to join, and so wants its address checked
   * @param mayFound whether it would found a ring if it met none
   * @param history whether it has been on a ring in an earlier run
   */
  record Greeting(boolean joining, boolean mayFound, boolean history) {
    static final Greeting ASKING = new Greeting(false, false, false);
  }

  /**
   * @param member whether the node is on a ring
   * @param mayFound whether it would found one if it met none
   * @param reachedYou false if it dialled the joiner's advertised address in vain
   * @param history whether it has been on a ring in an earlier run
   * @param excuse why it is not on one now
   */
  record Standing(
      Terms terms,
      boolean member,
      boolean mayFound,
      boolean reachedYou,
      boolean history,
      String excuse) {}

  /** A seed that answered. */
  record Seed(Peer peer, Standing standing) {}

  /** What a round met. It ends early at the first member that will have us. */
  static final class Round {
    final List<Seed> answered = new ArrayList<>();
    final List<RondoException> failures = new ArrayList<>();
    boolean metSelf;

    Optional<Seed> member() {
      return answered.stream()
          .filter(seed -> seed.standing().member())
          .max(Comparator.comparing(seed -> seed.standing().reachedYou()));
    }

    Optional<RondoException> refusal() {
      return failures.stream().filter(Seeds::isFinal).findFirst();
    }

    /** Says why no member was met. */
    RondoException problem() {
      Stream<String> reasons =
          Stream.concat(
              failures.stream().map(Throwable::getMessage),
              answered.stream()
                  .map(seed -> seed.peer().address() + " " + seed.standing().excuse()));
      return refusal()
          .orElseGet(
              () ->
                  new UnreachableException(
                      reasons.distinct().limit(5).collect(Collectors.joining("; "))));
    }
  }

  private final Transport transport;
  private final @Nullable Supplier<CompletableFuture<List<Address>>> directory;
  private List<Address> names;
  private List<Peer> recalled = List.of();
  private boolean history;

  /** Creates the seeds of the node that owns {@code transport}. */
  public Seeds(Transport transport, List<Address> names) {
    this(transport, names, null);
  }

  private Seeds(
      Transport transport,
      List<Address> names,
      @Nullable Supplier<CompletableFuture<List<Address>>> directory) {
    this.transport = transport;
    this.names = names;
    this.directory = directory;
  }

  /** Returns seeds that {@code directory} names afresh for each round, on the loop. */
  public static Seeds foundBy(
      Transport transport, Supplier<CompletableFuture<List<Address>>> directory) {
    return new Seeds(transport, List.of(), directory);
  }

  /** Says whether the user named them, so that no directory can name others once they are gone. */
  public boolean areFixed() {
    return directory == null;
  }

  /** Asks the directory again, if there is one. */
  public CompletableFuture<List<Address>> refresh() {
    return directory == null
        ? completedFuture(names)
        : directory.get().thenApply(found -> names = found);
  }

  /** Says whether {@code failure} is a refusal that trying again will not change. */
  public static boolean isFinal(RondoException failure) {
    return failure instanceof RefusedException refused
        && refused.reason() != RefusedException.Reason.NOT_SERVED;
  }

  /** Adds members known from before. They are greeted too, but their silence blocks nothing. */
  public void recall(List<Peer> peers) {
    recalled = peers;
    history = true;
  }

  boolean hasHistory() {
    return history;
  }

  boolean isEmpty() {
    return directory == null && names.isEmpty() && recalled.isEmpty();
  }

  List<Address> names() {
    return names;
  }

  /** Finds a seed that is on a ring, whatever its terms. */
  public CompletableFuture<Peer> anyMember() {
    return greet(() -> Greeting.ASKING, () -> {})
        .thenApply(round -> round.member().orElseThrow(round::problem).peer());
  }

  /** Greets every seed. {@code onSelf} runs as soon as one turns out to be this node. */
  CompletableFuture<Round> greet(Supplier<Greeting> greeting, Runnable onSelf) {
    return refresh().thenCompose(found -> greetAll(greeting, onSelf));
  }

  private CompletableFuture<Round> greetAll(Supplier<Greeting> greeting, Runnable onSelf) {
    Round round = new Round();
    CompletableFuture<Round> done = new CompletableFuture<>();
    Function<Peer, CompletableFuture<Boolean>> greetPeer =
        peer -> {
          if (peer.id().equals(transport.self().id())) {
            round.metSelf = true;
            onSelf.run();
            return completedFuture(true);
          }
          return transport
              .request(peer, GREET, greeting.get())
              .thenApply(
                  standing -> {
                    round.answered.add(new Seed(peer, standing));
                    return standing.member() && standing.reachedYou() && done.complete(round);
                  });
        };
    Function<Address, CompletableFuture<Boolean>> greetAddress =
        address -> noting(round, transport.identify(address).thenCompose(greetPeer));
    // With no seeds named, a node is its own.
    List<Address> named = names.isEmpty() ? List.of(transport.self().address()) : names;
    CompletableFuture<?> all =
        CompletableFuture.allOf(
            Attempts.gather(
                named,
                name ->
                    noting(round, resolve(name))
                        .thenCompose(each -> Attempts.gather(each, greetAddress))),
            Attempts.gather(recalled, greetPeer));
    transport.loop().supervise(all.thenApply(met -> done.complete(round)));
    return done;
  }

  /** Returns the addresses that one seed's name stands for at present. */
  public CompletableFuture<List<Address>> resolve(Address name) {
    return name.equals(transport.self().address())
        ? completedFuture(List.of(name))
        : transport
            .resolve(name)
            .thenApply(all -> all.stream().limit(MAX_ADDRESSES_A_NAME).toList());
  }

  private static <T> CompletableFuture<T> noting(Round round, CompletableFuture<T> step) {
    return Futures.recover(
        step,
        failure -> {
          round.failures.add(failure);
          return failedFuture(failure);
        });
  }
}
