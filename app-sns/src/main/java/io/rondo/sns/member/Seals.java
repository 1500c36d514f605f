package io.rondo.sns.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rondo.sns.AccountId;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Sealed;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Seals single values to accounts, and opens those that were sealed to this one. */
public final class Seals {
  private final Foundation foundation;

  /** Makes them for one member. */
  public Seals(Foundation foundation) {
    this.foundation = foundation;
  }

  /** Seals to the account's key as it is now, which no removed device has. */
  public CompletableFuture<Sealed> seal(AccountId reader, String context, Object value) {
    return foundation
        .accounts()
        .fresh(reader)
        .thenApply(
            found ->
                found.orElseThrow(
                    () -> new SnsException(Reason.NOT_FOUND, "there is no account " + reader)))
        .thenApply(account -> Sealed.of(account.readingKey(), context, value));
  }

  /** Opens a value, with whichever of this account's keys was current when it was sealed. */
  public <T> CompletableFuture<Optional<T>> open(Sealed envelope, String context, Class<T> type) {
    return foundation
        .readingKeys()
        .open(envelope.reader(), context.getBytes(UTF_8), envelope.bytes())
        .thenApply(opened -> opened.flatMap(bytes -> Format.decode(bytes, type)));
  }
}
