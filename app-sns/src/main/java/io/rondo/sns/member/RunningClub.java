package io.rondo.sns.member;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.error.LimitExceededException;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.sns.AccountId;
import io.rondo.sns.Club;
import io.rondo.sns.Governance;
import io.rondo.sns.Invitation;
import io.rondo.sns.Person;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.account.Admission;
import io.rondo.sns.account.Facts;
import io.rondo.sns.account.Roll;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** {@link Club}, over a member's parts. */
record RunningClub(Foundation parts) implements Club {
  private static final Duration LONGEST_LIFETIME = Duration.ofDays(366);

  @Override
  public String name() {
    return parts.admission().charter().name();
  }

  @Override
  public AccountId founder() {
    return parts.founder();
  }

  @Override
  public Governance governance() {
    return parts.admission().charter().governance();
  }

  @Override
  public CompletableFuture<List<Person>> members() {
    return parts
        .admission()
        .freshRoll()
        .thenCompose(roll -> parts.persons().members(roll.admitted()));
  }

  @Override
  public CompletableFuture<Invitation> invite(String wayIn, Duration lifetime) {
    checkArgument(
        lifetime.compareTo(Duration.ZERO) > 0 && lifetime.compareTo(LONGEST_LIFETIME) <= 0,
        "an invitation lasts up to a year, got %s",
        lifetime);
    Invitation invitation =
        new Invitation(
            Invitation.Kind.MEMBER,
            name(),
            founder(),
            parts.me(),
            parts.node().id(),
            Secret.generate(),
            parts.clock().instant().plus(lifetime),
            wayIn);
    NodeId ticket = Identity.of(invitation.ticket()).id();
    return requireSponsor("invite")
        .thenCompose(allowed -> parts.admission().roll())
        .thenCompose(
            roll -> {
              if (roll.admitted().size() + parts.self().facts().tickets().size()
                  >= Admission.MAX_ACCOUNTS) {
                throw new LimitExceededException(
                    "a club has up to " + Admission.MAX_ACCOUNTS + " accounts");
              }
              return parts.self().change(facts -> facts.setTicket(ticket, invitation.expires()));
            })
        .thenApply(listed -> invitation);
  }

  @Override
  public CompletableFuture<Void> withdrawInvitations() {
    return parts.self().sync().thenCompose(synced -> parts.upkeep().settleTickets(Instant.MAX));
  }

  @Override
  public CompletableFuture<Void> endorse(AccountId account) {
    return setEndorsed(account, true);
  }

  @Override
  public CompletableFuture<Void> withdrawEndorsement(AccountId account) {
    return setEndorsed(account, false);
  }

  private CompletableFuture<Void> setEndorsed(AccountId account, boolean endorsed) {
    if (governance() == Governance.OPERATOR) {
      return failedFuture(
          new SnsException(Reason.NOT_ALLOWED, "a club with an operator has no endorsements"));
    }
    return decide("endorse", account, facts -> facts.endorse(account, endorsed));
  }

  @Override
  public CompletableFuture<List<Person>> endorsersOf(AccountId account) {
    return parts
        .admission()
        .freshRoll()
        .thenCompose(
            roll ->
                parts
                    .persons()
                    .all(
                        roll.admitted().stream()
                            .filter(
                                id ->
                                    roll.endorsements()
                                        .getOrDefault(id, List.of())
                                        .contains(account))
                            .toList()));
  }

  @Override
  public CompletableFuture<Map<AccountId, Double>> trust() {
    return parts.admission().freshRoll().thenApply(Roll::scores);
  }

  @Override
  public CompletableFuture<Boolean> expel(AccountId account) {
    if (account.equals(founder())) {
      return failedFuture(new SnsException(Reason.NOT_ALLOWED, "the founder cannot be expelled"));
    }
    return decide("expel", account, facts -> facts.expel(account))
        .thenCompose(voted -> parts.admission().freshRoll())
        .thenApply(roll -> roll.expelled().contains(account));
  }

  /** Upkeep comes first, so that the account's invitation is closed and cannot be used anew. */
  private CompletableFuture<Void> decide(String verb, AccountId account, Consumer<Facts> decision) {
    return requireSponsor(verb)
        .thenCompose(allowed -> parts.persons().requireOther(account))
        .thenCompose(other -> parts.upkeep().run())
        .thenCompose(settled -> parts.self().change(decision));
  }

  private CompletableFuture<Void> requireSponsor(String verb) {
    return parts.admission().maySponsor(parts.me())
        ? parts.persons().requireMember()
        : failedFuture(
            new SnsException(Reason.NOT_ALLOWED, "only the club's operator can " + verb));
  }
}
