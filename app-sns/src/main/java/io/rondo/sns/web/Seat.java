package io.rondo.sns.web;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rondo.core.Node;
import io.rondo.sns.Enrolment;
import io.rondo.sns.Governance;
import io.rondo.sns.Invitation;
import io.rondo.sns.Member;
import io.rondo.sns.Profile;
import io.rondo.sns.RecoveryCode;
import io.rondo.sns.Sns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A device's place in a club, which may be empty so far: it takes a device from a blank folder and
 * no network to an open {@link Member}. Any thread may use it, and its methods block.
 */
public final class Seat implements AutoCloseable {
  private final Path folder;
  private final Uplink uplink;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable Node node;
  private volatile @Nullable Member member;
  private boolean closed;

  /** Names the folder of the device's account, which need not exist, and does nothing yet. */
  public Seat(Path folder, Uplink uplink) {
    this.folder = folder;
    this.uplink = uplink;
  }

  /** Says whether the device has an account. */
  public boolean isTaken() {
    return member != null || Sns.exists(folder);
  }

  /** Returns the device's account, and first opens it if need be. */
  public Member member() throws IOException {
    Member open = member;
    return open != null ? open : open();
  }

  private synchronized Member open() throws IOException {
    checkArgument(!closed && isTaken(), "this device has no account open");
    Member open = member;
    return open != null ? open : take(on(uplink.connect()).open().join());
  }

  /** Founds a club, and returns the founder's recovery code. */
  public synchronized RecoveryCode found(
      String club, Governance governance, Profile profile, String device) throws IOException {
    checkEmpty();
    return take(on(uplink.connect()).deviceName(device).found(club, governance, profile).join());
  }

  /** Takes up an invitation to a club, and returns the new account's recovery code. */
  public synchronized RecoveryCode join(
      Invitation invitation, Profile profile, String device, boolean share) throws IOException {
    return take(enter(invitation, device, share).join(invitation, profile).join());
  }

  /** Makes this one more device of the account that {@code code} is from. */
  public synchronized void link(Invitation code, String device, boolean share) throws IOException {
    take(enter(code, device, share).link(code).join());
  }

  /** Gets an account back. Any invitation to its club, even a spent one, shows the way there. */
  public synchronized void recover(
      RecoveryCode code, Invitation anyInvitation, String device, boolean share)
      throws IOException {
    take(enter(anyInvitation, device, share).recover(code).join());
  }

  /** Returns an invitation for one person, with a {@code machine} as for {@link Uplink#wayIn}. */
  public synchronized Invitation invite(String machine) throws IOException {
    return member().club().invite(uplink.wayIn(machine)).join();
  }

  /** Returns a code for {@link #link} on another device, with a {@code machine} likewise. */
  public synchronized Invitation linkCode(String machine) throws IOException {
    return member().account().linkDevice(uplink.wayIn(machine));
  }

  /** Deletes this device's key, and so empties the seat. The account itself is untouched. */
  synchronized void vacate() throws IOException {
    closeMember();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    tell();
  }

  boolean enrols() throws IOException {
    return uplink.enrols();
  }

  boolean isOpen() {
    return member != null;
  }

  Optional<Node> node() {
    return Optional.ofNullable(node);
  }

  void onChange(Runnable listener) {
    listeners.add(listener);
  }

  private Sns enter(Invitation invitation, String device, boolean share) throws IOException {
    checkEmpty();
    return on(uplink.enter(invitation.wayIn(), share)).deviceName(device);
  }

  private void checkEmpty() {
    checkArgument(!closed && !isTaken(), "this device has an account already");
  }

  private Sns on(Node ready) {
    node = ready;
    return Sns.on(ready, folder);
  }

  private RecoveryCode take(Enrolment enrolment) {
    take(enrolment.member());
    return enrolment.recoveryCode();
  }

  private Member take(Member opened) {
    opened.watch(event -> tell());
    member = opened;
    tell();
    return opened;
  }

  private void tell() {
    listeners.forEach(Runnable::run);
  }

  private void closeMember() {
    Member open = member;
    member = null;
    if (open != null) {
      open.close();
    }
  }

  /** Closes the account. The node stays open. */
  @Override
  public synchronized void close() {
    closed = true;
    closeMember();
  }
}
