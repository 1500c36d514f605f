package io.rondo.sns;

/** Something has changed, and is worth reading again. It may be told more than once. */
public sealed interface Event {
  /** A post of this member or a friend was written, edited or deleted. It may be closed to us. */
  record PostChanged(PostId post) implements Event {}

  /** An account's profile, friends, requests, devices or standing may have changed. */
  record PersonChanged(AccountId person) implements Event {}
}
