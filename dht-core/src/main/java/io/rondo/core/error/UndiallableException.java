package io.rondo.core.error;

/**
 * A member that is joining has reached the ring, which could not dial it back at the address that
 * it advertises. If that goes on, the failure becomes a {@link RefusedException} for {@link
 * RefusedException.Reason#WRONG_ADDRESS}.
 */
public final class UndiallableException extends UnreachableException {
  private static final long serialVersionUID = 1;

  /** Creates the exception with a message that names the address. */
  public UndiallableException(String message) {
    super(message);
  }
}
