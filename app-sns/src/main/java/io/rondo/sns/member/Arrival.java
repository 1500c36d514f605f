package io.rondo.sns.member;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.Secret;
import io.rondo.sns.AccountId;
import io.rondo.sns.Enrolment;
import io.rondo.sns.Governance;
import io.rondo.sns.Invitation;
import io.rondo.sns.Member;
import io.rondo.sns.Profile;
import io.rondo.sns.RecoveryCode;
import io.rondo.sns.Sns;
import io.rondo.sns.SnsException;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.Admission;
import io.rondo.sns.account.Certificate;
import io.rondo.sns.account.Root;
import io.rondo.sns.record.Pen;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** The ways in which a device comes to run an account. One instance serves one of them, once. */
public final class Arrival {
  private final Site site;
  private final Accounts accounts;
  private final Queue<Registration> held = new ConcurrentLinkedQueue<>();

  /** Makes one that has done nothing yet. */
  public Arrival(Site site) {
    this.site = site;
    accounts = new Accounts(site.node());
    held.add(accounts);
  }

  /** See {@link Sns#open}. */
  public CompletableFuture<Member> open() {
    return inFolder(folder -> resume(folder, folder.account(), folder.device()));
  }

  /** See {@link Sns#found}. */
  public CompletableFuture<Enrolment> found(String club, Governance governance, Profile profile) {
    checkArgument(!club.isEmpty(), "a club needs a name");
    RecoveryCode code = new RecoveryCode(Secret.generate());
    Identity account = Identity.of(code.secret());
    Root.Charter charter = new Root.Charter(new AccountId(account.id()), club, governance);
    return inFolder(
        folder ->
            create(account, folder.newDevice(), charter, profile)
                .thenCompose(parts -> start(folder, parts))
                .thenApply(member -> new Enrolment(member, code)));
  }

  /** See {@link Sns#join}. */
  public CompletableFuture<Enrolment> join(Invitation invitation, Profile profile) {
    checkArgument(
        invitation.kind() == Invitation.Kind.MEMBER,
        "this is a code for a device, not an invitation");
    RecoveryCode code = new RecoveryCode(Secret.generate());
    Identity account = Identity.of(code.secret());
    Identity ticket = Identity.of(invitation.ticket());
    return inFolder(
        folder -> {
          Identity device = folder.newDevice();
          return rootOf(invitation.founder())
              .thenCompose(
                  founder ->
                      checkOpen(invitation, ticket.id(), founder.charter())
                          .thenCompose(open -> create(account, device, founder.charter(), profile)))
              .thenCompose(parts -> claim(invitation, ticket, parts))
              .thenCompose(parts -> start(folder, parts))
              .thenApply(member -> new Enrolment(member, code));
        });
  }

  private CompletableFuture<Void> checkOpen(
      Invitation invitation, NodeId ticket, Root.Charter charter) {
    if (!invitation.expires().isAfter(site.clock().instant())) {
      throw new SnsException(Reason.SPENT_CODE, "the invitation ended at " + invitation.expires());
    }
    Admission admission = new Admission(site.node(), charter, accounts);
    return accounts
        .get(invitation.from())
        .thenCombine(
            admission.claimant(invitation.from(), ticket, true),
            (sponsor, claimant) ->
                claimant.isEmpty()
                    && sponsor.filter(it -> it.tickets().contains(ticket)).isPresent())
        .whenComplete((open, failure) -> admission.close())
        .thenAccept(Arrival::requireUnspent);
  }

  /** The invitation is spent last, so that a failure before this leaves it good. */
  private CompletableFuture<Foundation> claim(
      Invitation invitation, Identity ticket, Foundation parts) {
    return checkOpen(invitation, ticket.id(), parts.admission().charter())
        .thenCompose(open -> parts.admission().claim(ticket, parts.me()))
        .thenCompose(claimed -> parts.admission().freshRoll())
        .thenApply(
            roll -> {
              requireUnspent(roll.admitted().contains(parts.me()));
              return parts;
            });
  }

  private static void requireUnspent(boolean good) {
    if (!good) {
      throw new SnsException(
          Reason.SPENT_CODE,
          "the invitation has been used or withdrawn, or its sender is no longer a member");
    }
  }

  /** See {@link Sns#link}. */
  public CompletableFuture<Member> link(Invitation code) {
    checkArgument(
        code.kind() == Invitation.Kind.DEVICE, "this is an invitation, not a code for a device");
    return inFolder(
        folder -> {
          Identity device = folder.newDevice();
          return Links.ask(site.node(), code, certificateOf(device))
              .thenCompose(linked -> resume(folder, code.from(), device));
        });
  }

  /** See {@link Sns#recover}. */
  public CompletableFuture<Member> recover(RecoveryCode code) {
    Identity account = Identity.of(code.secret());
    AccountId id = new AccountId(account.id());
    return inFolder(
        folder -> {
          Identity device = folder.newDevice();
          return accounts
              .household(id, true)
              .thenApply(found -> found.orElseThrow(Arrival::unknownCode).root())
              .thenCompose(
                  root ->
                      accounts
                          .write(account, root.with(certificateOf(device)))
                          .thenApply(written -> assemble(id, device, root.charter())))
              .thenCompose(
                  parts ->
                      parts
                          .readingKeys()
                          .recover(account)
                          .thenCompose(keys -> start(folder, parts)));
        });
  }

  private static SnsException unknownCode() {
    return new SnsException(
        Reason.WRONG_RECOVERY_CODE, "no account on this network has that recovery code");
  }

  private CompletableFuture<Foundation> create(
      Identity account, Identity device, Root.Charter charter, Profile profile) {
    Root root = new Root(account.toPublic(), charter, List.of(certificateOf(device)), List.of());
    Foundation parts = assemble(new AccountId(account.id()), device, charter);
    return accounts
        .write(account, root)
        .thenCompose(written -> parts.self().change(facts -> facts.setProfile(profile)))
        .thenApply(stated -> parts);
  }

  private CompletableFuture<Member> resume(
      DeviceFolder folder, AccountId account, Identity device) {
    return rootOf(account)
        .thenCompose(root -> start(folder, assemble(account, device, root.charter())));
  }

  private CompletableFuture<Root> rootOf(AccountId account) {
    return accounts
        .household(account, true)
        .thenApply(
            found ->
                found
                    .orElseThrow(
                        () ->
                            new SnsException(
                                Reason.NOT_FOUND,
                                "this network has no account "
                                    + account
                                    + "; is it the right one?"))
                    .root());
  }

  private Foundation assemble(AccountId account, Identity device, Root.Charter charter) {
    Foundation parts =
        new Foundation(new Pen(site.node(), account, device, site.clock()), accounts, charter);
    held.add(parts);
    return parts;
  }

  /**
   * A new account exists by now, and its recovery code must reach the user whatever else fails. So
   * only a later start fails with its first round of upkeep.
   */
  private CompletableFuture<Member> start(DeviceFolder folder, Foundation parts) {
    boolean first = !DeviceFolder.exists(site.folder());
    if (first) {
      folder.bind(parts.me());
    }
    RunningMember member = new RunningMember(parts, this::release);
    return parts
        .upkeep()
        .start()
        .thenCompose(kept -> member.start())
        .exceptionallyCompose(failure -> first ? Futures.done() : failedFuture(failure))
        .thenApply(started -> member);
  }

  private Certificate certificateOf(Identity device) {
    return new Certificate(device.toPublic(), site.deviceName(), site.clock().instant());
  }

  private <T> CompletableFuture<T> inFolder(Function<DeviceFolder, CompletableFuture<T>> work) {
    return Futures.done()
        .thenCompose(
            ready -> {
              DeviceFolder folder = DeviceFolder.claim(site.folder());
              held.add(folder);
              return work.apply(folder);
            })
        .whenComplete(
            (result, failure) -> {
              if (failure != null) {
                release();
              }
            });
  }

  private void release() {
    Lists.reverse(List.copyOf(held)).forEach(Registration::close);
  }
}
