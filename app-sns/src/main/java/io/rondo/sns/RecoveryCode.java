package io.rondo.sns;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.identity.Secret;

/**
 * An account's own key, which no device keeps. It adds a device when all are lost and removes any,
 * so whoever has it owns the account. It cannot be replaced.
 */
public record RecoveryCode(Secret secret) {
  /**
   * Reads what {@link #reveal} wrote, in either letter case and however it is spaced.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  public static RecoveryCode parse(String text) {
    String digits = text.replaceAll("(?U)[\\s\\x{FEFF}-]", "");
    checkArgument(
        digits.matches("\\p{XDigit}{64}"),
        "a recovery code is 16 groups of four digits and letters from a to f");
    return new RecoveryCode(Secret.parse(digits));
  }

  /** Returns the code in groups of four, to write down. */
  public String reveal() {
    return secret.reveal().replaceAll("(.{4})(?!$)", "$1-");
  }
}
