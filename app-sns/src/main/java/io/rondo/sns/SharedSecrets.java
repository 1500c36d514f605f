package io.rondo.sns;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Records of a community that no one member can open, such as the password of its bank account.
 * Each is split among holders, and a reader needs the shares of k of them. So fewer than k holders
 * learn nothing, even together with the administrator and every storing node.
 */
public interface SharedSecrets {
  /** The length of the longest secret. */
  int MAX_CHARS = 10_000;

  /**
   * Splits {@code text} among up to 16 members, of whom {@code needed} can give it back. Nobody
   * keeps it whole, and that includes this member.
   *
   * @param title one line of up to 100 characters, which the community's readers see
   */
  CompletableFuture<SharedSecret> deposit(
      String title, String text, int needed, Collection<AccountId> holders);

  /** Returns the community's secrets, the newest first. */
  CompletableFuture<List<SharedSecret>> list();

  /** Asks a secret's holders for their shares. */
  CompletableFuture<Void> ask(PostId secret);

  /** Seals this holder's share to a member of the community. It cannot be taken back. */
  CompletableFuture<Void> release(PostId secret, AccountId reader);

  /** Returns the text, if this member has enough shares. A holder's own share counts. */
  CompletableFuture<Optional<String>> open(PostId secret);

  /** Deletes a secret that this member deposited. */
  CompletableFuture<Void> delete(PostId secret);
}
