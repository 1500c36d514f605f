package io.rondo.core.error;

/** No connection could be made to a node, or it broke before the answer came. */
public sealed class UnreachableException extends RondoException permits UndiallableException {
  private static final long serialVersionUID = 1;

  /** Creates the exception with a message that names the cause. */
  public UnreachableException(String message) {
    super(message);
  }
}
