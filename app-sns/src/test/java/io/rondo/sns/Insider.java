package io.rondo.sns;

import io.rondo.core.Node;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.Secret;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.Card;
import io.rondo.sns.record.Catalog;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Feeds;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Tasks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A device's key at work outside its client, to write and read what the client would not. */
public final class Insider {
  private final Accounts accounts;
  private final Pen pen;
  private final Documents documents;

  record Keyed(String key) {}

  /** Takes the key in a device's folder. */
  public Insider(Node node, Path folder) {
    accounts = new Accounts(node);
    try {
      pen =
          new Pen(
              node,
              AccountId.parse(Files.readAllLines(folder.resolve("account")).get(1)),
              Identity.of(Secret.read(folder.resolve("device.secret"))),
              InstantSource.system());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    documents = new Documents(pen, accounts, new Catalog(pen));
  }

  Pen pen() {
    return pen;
  }

  /** Returns the device's key. */
  public Identity device() {
    return pen.device();
  }

  /** Returns the id of the key that a post is encrypted with. */
  public String keyOf(PostId post) {
    return finish(documents.newest(post.author(), nameOf(post), Keyed.class)).orElseThrow().key();
  }

  /** Publishes to everyone, without asking whether it may. */
  public PostId post(String text) {
    Feeds feeds = new Feeds(pen, documents);
    PostId id = new PostId(pen.account(), feeds.nextNumber());
    byte[] body =
        Format.encode(Map.of("title", "", "text", text, "files", List.of(), "hidden", List.of()));
    overwrite(id, Map.of("audienceName", "everyone", "content", body));
    finish(feeds.add("blog", id.number()));
    return id;
  }

  /** Replaces this device's copy of a post. */
  public void overwrite(PostId post, Object value) {
    finish(documents.put(nameOf(post), value));
  }

  /** Certifies another device, whatever the certificate says. */
  public void certify(Map<String, ?> certificate) {
    Card card = cardOf(pen.account());
    sign(
        pen.account(),
        Map.of("node", card.node(), "linked", List.of(certificate), "statement", card.statement()));
  }

  /** Returns an account's newest card. */
  public Card cardOf(AccountId account) {
    return finish(accounts.fresh(account))
        .orElseThrow()
        .household()
        .seats()
        .get(0)
        .card()
        .orElseThrow();
  }

  /** Signs a card with this device's key, in the name of any account. */
  public void sign(AccountId account, Object card) {
    pen.node()
        .signed("sns/accounts/1", byte[].class)
        .put(device(), "card/" + account, Format.encode(card))
        .join();
  }

  private <T> T finish(CompletableFuture<T> future) {
    return Tasks.on(pen.node(), future).join();
  }

  private static String nameOf(PostId post) {
    return "post/" + Long.toHexString(post.number());
  }
}
