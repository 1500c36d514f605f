package io.rondo.sns;

/** Who decides who belongs to a club. */
public enum Governance {
  /** The founder is the operator, who alone invites, certifies and expels. */
  OPERATOR,
  /** Any member invites and endorses, and those who hold most of the trust can expel. */
  ENDORSEMENTS
}
