package io.rondo.sns;

/**
 * A new account.
 *
 * @param recoveryCode to be shown to the user now, as it is kept nowhere
 */
public record Enrolment(Member member, RecoveryCode recoveryCode) {}
