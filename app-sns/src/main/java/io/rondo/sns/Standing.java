package io.rondo.sns;

/** Whether an account belongs to the club. Only a {@link #MEMBER}'s writings are shown. */
public enum Standing {
  /** It belongs. */
  MEMBER,
  /** Its owner has left. */
  LEFT,
  /** The operator or the members have put it out. */
  EXPELLED,
  /** No certificate or chain of endorsements reaches it at present. */
  UNVOUCHED
}
