package io.rondo.sns;

import io.rondo.core.error.RondoException;

/** A call was refused, for a reason that a user can be told. */
public final class SnsException extends RondoException {
  private static final long serialVersionUID = 1;

  /** Why, for a client that words it in its own language. */
  public enum Reason {
    /** The invitation or link code is spent, withdrawn or out of date. */
    SPENT_CODE,
    /** The recovery code is not that of the account. */
    WRONG_RECOVERY_CODE,
    /** The account has left, was expelled, or has nobody to vouch for it. */
    NOT_A_MEMBER,
    /** This device has been removed from its account. */
    DEVICE_REMOVED,
    /** That is for somebody else to do. */
    NOT_ALLOWED,
    /** There is no such thing, or it is closed to this member. */
    NOT_FOUND
  }

  private final Reason reason;

  /** Makes one with a message in English. */
  public SnsException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns why. */
  public Reason reason() {
    return reason;
  }
}
