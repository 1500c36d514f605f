package io.rondo.sns.member;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.RecoveryCode;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.account.Certificate;
import io.rondo.sns.account.Household;
import io.rondo.sns.account.Household.Seat;
import io.rondo.sns.account.Root;
import io.rondo.sns.record.Pen;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Takes a device out of its account. Its documents are copied first and it is struck off second, so
 * nothing goes missing even for a moment, and a removal that fails can be repeated. The devices
 * that it linked stay. The reading key, and with it each audience's, is replaced as a consequence.
 */
record Removal(Foundation parts, NodeId device) {

  CompletableFuture<Void> asItsParent() {
    return run(
        (household, seat) -> {
          if (!isParentOf(seat, parts.pen())) {
            throw new SnsException(
                Reason.NOT_ALLOWED,
                "that device was not linked from this one, so removing it takes the recovery code");
          }
          List<Certificate> orphans = childrenOf(seat, household);
          return () ->
              parts
                  .self()
                  .relink(
                      linked -> {
                        linked.removeIf(each -> each.id().equals(device));
                        linked.addAll(orphans);
                      });
        });
  }

  CompletableFuture<Void> with(RecoveryCode code) {
    Identity account = Identity.of(code.secret());
    return run(
        (household, seat) -> {
          if (!account.id().equals(parts.me().key())) {
            throw new SnsException(
                Reason.WRONG_RECOVERY_CODE, "that is not this account's recovery code");
          }
          Root root = household.root().without(device, childrenOf(seat, household));
          return () -> parts.accounts().write(account, root);
        });
  }

  static boolean isParentOf(Seat seat, Pen pen) {
    return seat.parent().equals(Optional.of(pen.device().id()));
  }

  private static List<Certificate> childrenOf(Seat parent, Household household) {
    return household.seats().stream()
        .filter(seat -> seat.parent().equals(Optional.of(parent.id())))
        .map(Seat::certificate)
        .toList();
  }

  /** The plan throws if the removal is not allowed, and else gives the step that strikes it off. */
  private CompletableFuture<Void> run(
      BiFunction<Household, Seat, Supplier<CompletableFuture<Void>>> plan) {
    if (device.equals(parts.pen().device().id())) {
      return failedFuture(new SnsException(Reason.NOT_ALLOWED, "remove this device from another"));
    }
    return parts
        .self()
        .household()
        .thenCompose(
            household -> {
              Seat seat =
                  household
                      .seatOf(device)
                      .orElseThrow(
                          () ->
                              new SnsException(Reason.NOT_FOUND, "the account has no such device"));
              Supplier<CompletableFuture<Void>> strikeOff = plan.apply(household, seat);
              return parts
                  .estate()
                  .adopt(device)
                  .thenCompose(adopted -> parts.self().sync())
                  .thenCompose(restated -> strikeOff.get());
            })
        .thenCompose(removed -> parts.upkeep().run());
  }
}
