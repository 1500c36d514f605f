package io.rondo.sns;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.rondo.core.identity.NodeId;
import java.util.HexFormat;
import java.util.Optional;

/**
 * The name of an account for good: the hash of its key.
 *
 * @param key the id of the identity that the account's {@link RecoveryCode} stands for
 */
public record AccountId(@JsonValue NodeId key) implements Comparable<AccountId> {
  private static final String URN = "urn:rondo:account:";

  /** Refuses a missing key. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public AccountId {
    requireNonNull(key, "key");
  }

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  public static AccountId parse(String text) {
    return new AccountId(NodeId.parse(text));
  }

  /** Returns the account that a URI in a FOAF document names, if it names one. */
  public static Optional<AccountId> ofUri(String uri) {
    boolean ours =
        uri.startsWith(URN)
            && uri.length() == URN.length() + 2 * NodeId.BYTES
            && uri.chars().skip(URN.length()).allMatch(HexFormat::isHexDigit);
    return ours
        ? Optional.of(
            new AccountId(
                NodeId.fromBytes(HexFormat.of().parseHex(uri, URN.length(), uri.length()))))
        : Optional.empty();
  }

  /** Returns the account's URI in FOAF documents. */
  public String uri() {
    return URN + key;
  }

  @Override
  public int compareTo(AccountId other) {
    return key.compareTo(other.key);
  }

  @Override
  public String toString() {
    return key.toString();
  }
}
