package io.rondo.sns;

/** What another account is to this one. */
public enum Relation {
  /** It is this one. */
  SELF,
  /** Both state the friendship. */
  FRIEND,
  /** Only this one states it. */
  ASKED,
  /** Only the other states it, and has not been declined. */
  ASKING,
  /** This one blocks it. */
  BLOCKED,
  /** None of these. */
  NONE
}
