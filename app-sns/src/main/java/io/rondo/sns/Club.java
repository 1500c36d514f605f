package io.rondo.sns;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Who belongs, and how they come and go. */
public interface Club {
  /** How long an invitation lasts unless it is told otherwise. */
  Duration USUAL_LIFETIME = Duration.ofDays(14);

  /** Returns the name that the founder gave it. */
  String name();

  /** Returns the founder, whose id is also the club's. */
  AccountId founder();

  /** Returns who decides on membership. */
  Governance governance();

  /** Returns the present members, by name. */
  CompletableFuture<List<Person>> members();

  /** Returns an invitation that lasts {@link #USUAL_LIFETIME}. */
  default CompletableFuture<Invitation> invite(String wayIn) {
    return invite(wayIn, USUAL_LIFETIME);
  }

  /**
   * Returns an invitation for one person. Where there is an operator, nobody else can.
   *
   * @param wayIn see {@link Invitation#wayIn}
   */
  CompletableFuture<Invitation> invite(String wayIn, Duration lifetime);

  /** Withdraws this member's invitations that nobody has used. */
  CompletableFuture<Void> withdrawInvitations();

  /** Vouches for an account, as inviting it does. It needs {@link Governance#ENDORSEMENTS}. */
  CompletableFuture<Void> endorse(AccountId account);

  /** Takes an endorsement back. An account that nobody else endorses is then out. */
  CompletableFuture<Void> withdrawEndorsement(AccountId account);

  /** Returns those who vouch for an account. */
  CompletableFuture<List<Person>> endorsersOf(AccountId account);

  /** Returns the members' EigenTrust scores as seen from the founder, the highest first. */
  CompletableFuture<Map<AccountId, Double>> trust();

  /**
   * Expels an account, as the operator; or, where there is none, votes to. The vote is carried, for
   * good, once the voters hold over half of the trust. The founder cannot be expelled.
   *
   * @return whether the account is now expelled
   */
  CompletableFuture<Boolean> expel(AccountId account);
}
