package io.rondo.sns;

import io.rondo.core.Node;
import io.rondo.sns.member.Arrival;
import io.rondo.sns.member.DeviceFolder;
import io.rondo.sns.member.Site;
import io.rondo.sns.record.Limits;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;

/**
 * The way to a {@link Member}: one device of one account, whose key lives in a folder.
 *
 * <pre>{@code
 * Member tomo = Sns.on(node, folder).join(Invitation.parse(text), Profile.named("Tomo")).join().member();
 * tomo.posts().publish(Draft.of(Audience.friends(), "Hello")).join();
 * }</pre>
 *
 * <p>The node may be a client, may serve several members, and stays the caller's to close. The
 * ring's members need no setting. All but {@link #open} need a folder that holds no account.
 */
public final class Sns {
  private final Site site;

  private Sns(Site site) {
    this.site = site;
  }

  /** Names the node and the device's folder, and does nothing yet. */
  public static Sns on(Node node, Path folder) {
    return new Sns(new Site(node, folder, "device", InstantSource.system()));
  }

  /** Says whether {@code folder} holds an account, for {@link #open}. */
  public static boolean exists(Path folder) {
    return DeviceFolder.exists(folder);
  }

  /** Returns the same with a name for a new device, which every node can read. */
  public Sns deviceName(String name) {
    return new Sns(
        new Site(
            site.node(), site.folder(), Limits.line("a device's name", name, 100), site.clock()));
  }

  /** Returns the same with the clock that dates posts and ends invitations. */
  public Sns clock(InstantSource clock) {
    return new Sns(new Site(site.node(), site.folder(), site.deviceName(), clock));
  }

  /** Founds a club, with its first account. A network can hold any number of clubs. */
  public CompletableFuture<Enrolment> found(String club, Governance governance, Profile profile) {
    return new Arrival(site).found(Limits.line("a club's name", club, 100), governance, profile);
  }

  /** Makes an account with an invitation from {@link Club#invite}. Nobody else need be online. */
  public CompletableFuture<Enrolment> join(Invitation invitation, Profile profile) {
    return new Arrival(site).join(invitation, profile);
  }

  /** Adds this device to an account, with a code from {@link Account#linkDevice}. */
  public CompletableFuture<Member> link(Invitation code) {
    return new Arrival(site).link(code);
  }

  /** Adds this device to an account when no other is at hand. Lost ones stay until removed. */
  public CompletableFuture<Member> recover(RecoveryCode code) {
    return new Arrival(site).recover(code);
  }

  /** Opens the folder's account. Only one {@link Member} at a time may use a folder. */
  public CompletableFuture<Member> open() {
    return new Arrival(site).open();
  }
}
