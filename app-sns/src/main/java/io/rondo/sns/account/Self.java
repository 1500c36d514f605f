package io.rondo.sns.account;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.sns.AccountId;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Sealed;
import io.rondo.sns.record.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps this account's private {@link Facts} and this device's public {@link Card} in step.
 *
 * <p>Facts are written before the card that follows from them, and read after the cards. So a
 * device never states anything older than it has seen stated, and whatever a crash or another
 * device left half done, the next change completes.
 */
public final class Self {
  private static final String FACTS = "facts";

  private record Edit(Consumer<Facts> facts, Consumer<List<Certificate>> linked) {}

  private final Pen pen;
  private final Accounts accounts;
  private final Documents documents;
  private final ReadingKeys readingKeys;
  private final Batches<String, Edit, Void> edits = new Batches<>((key, batch) -> apply(batch));
  private volatile Facts facts;

  /** Digests of the stored versions that {@link #facts} holds already, and so need no opening. */
  private volatile Set<String> absorbed = Set.of();

  /** Makes one that knows no facts until the first {@link #sync}. */
  public Self(Pen pen, Accounts accounts, Documents documents, ReadingKeys readingKeys) {
    this.pen = pen;
    this.accounts = accounts;
    this.documents = documents;
    this.readingKeys = readingKeys;
    facts = new Facts(List.of(), pen.clock());
  }

  /** Returns the account's id. */
  public AccountId id() {
    return pen.account();
  }

  /** Returns the facts as last read, which must not be changed. */
  public Facts facts() {
    return facts;
  }

  /** Takes in what other devices have done. */
  public CompletableFuture<Void> sync() {
    return change(same -> {});
  }

  /** Changes the facts, and publishes what follows. The edit must not throw. */
  public CompletableFuture<Void> change(Consumer<Facts> edit) {
    return edits.submit(FACTS, new Edit(edit, same -> {}));
  }

  /** Changes the devices that this one certifies, and then who has the reading keys. */
  public CompletableFuture<Void> relink(Consumer<List<Certificate>> edit) {
    return edits.submit(FACTS, new Edit(same -> {}, edit)).thenCompose(written -> sync());
  }

  /** Reads the account's devices, and fails unless this one may still write for it. */
  public CompletableFuture<Household> household() {
    return accounts
        .household(id(), true)
        .thenApply(
            found -> {
              Household household =
                  found.orElseThrow(
                      () ->
                          new SnsException(
                              Reason.NOT_FOUND, "this network has no account " + id()));
              if (household.seatOf(pen.device().id()).isEmpty()) {
                throw new SnsException(
                    Reason.DEVICE_REMOVED, "this device has been removed from its account");
              }
              if (household.dossier().filter(own -> own.statement().left()).isPresent()) {
                throw new SnsException(Reason.NOT_A_MEMBER, "this account has left the club");
              }
              return household;
            });
  }

  private CompletableFuture<Void> apply(List<Edit> batch) {
    return household()
        .thenCompose(
            household ->
                decide(batch)
                    .thenCompose(
                        decided -> {
                          facts = decided.facts;
                          absorbed = decided.absorbed;
                          return publish(household, decided, batch);
                        }));
  }

  private record Decided(Facts facts, Identity readingKey, Set<String> absorbed) {}

  private CompletableFuture<Decided> decide(List<Edit> batch) {
    AtomicReference<Decided> decided = new AtomicReference<>();
    return documents
        .revise(
            FACTS,
            Sealed.class,
            versions ->
                readingKeys
                    .renew()
                    .thenApply(
                        key -> {
                          Facts merged = open(versions);
                          batch.forEach(edit -> edit.facts.accept(merged));
                          decided.set(new Decided(merged, key, digestsOfOpenable(versions)));
                          return merged.isChanged()
                              ? Optional.of(Sealed.of(key.toPublic(), FACTS, merged.toForm()))
                              : Optional.empty();
                        }))
        .thenApply(written -> requireNonNull(decided.get()));
  }

  private Set<String> digestsOfOpenable(List<Sealed> versions) {
    return versions.stream()
        .filter(it -> readingKeys.all().containsKey(it.reader()))
        .map(Format::digest)
        .collect(toSet());
  }

  private Facts open(List<Sealed> versions) {
    return new Facts(
        Stream.concat(
                Stream.of(facts.toForm()),
                versions.stream()
                    .filter(it -> !absorbed.contains(Format.digest(it)))
                    .flatMap(it -> it.open(readingKeys.all(), FACTS, Facts.Form.class).stream()))
            .toList(),
        pen.clock());
  }

  private CompletableFuture<Void> publish(Household household, Decided decided, List<Edit> batch) {
    Household.Seat seat = household.seatOf(pen.device().id()).orElseThrow();
    List<Certificate> linked = new ArrayList<>(seat.linked());
    batch.forEach(edit -> edit.linked.accept(linked));

    String basis = Format.digest(List.of(decided.facts.toForm(), decided.readingKey.id()));
    Optional<Statement> newest = household.dossier().map(Dossier::statement);
    Statement statement =
        newest
            .filter(stated -> stated.basis().equals(basis))
            .orElseGet(
                () ->
                    decided.facts.state(
                        id(),
                        newest.map(Statement::stamp).orElse(Stamp.ZERO).successor(),
                        basis,
                        decided.readingKey.toPublic()));
    Card card = new Card(pen.node().id(), linked, statement);
    return seat.card().equals(Optional.of(card)) ? Futures.done() : accounts.write(pen, card);
  }
}
