package io.rondo.sns.foaf;

/**
 * A file that cannot be read as FOAF. The message names the cause, and the line if there is one.
 */
public final class FoafException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  FoafException(String message) {
    super(message);
  }

  FoafException(String message, Throwable cause) {
    super(message, cause);
  }
}
