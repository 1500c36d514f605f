package io.rondo.sns.foaf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.stream.Stream;

/**
 * Someone in a FOAF file. A text that the file does not give is empty. Nothing here is verified,
 * and no link has been followed.
 *
 * @param uri the person's absolute URI; empty for a blank node, or for one relative to the file
 * @param name {@code foaf:name}, or else what the file has in its place
 * @param nick {@code foaf:nick}
 * @param about a short description
 * @param homepage an {@code http} or {@code https} address
 * @param mailboxHashes each {@code foaf:mbox_sha1sum} in lower case, and that of each {@code
 *     foaf:mbox}
 * @param seeAlso where the file says that there is more
 */
public record FoafPerson(
    String uri,
    String name,
    String nick,
    String about,
    String homepage,
    List<String> mailboxHashes,
    List<String> seeAlso) {
  /** Copies the lists. */
  public FoafPerson {
    mailboxHashes = List.copyOf(mailboxHashes);
    seeAlso = List.copyOf(seeAlso);
  }

  /** Returns a person of whom only a URI and a name are known. */
  public static FoafPerson named(String uri, String name) {
    return new FoafPerson(uri, name, "", "", "", List.of(), List.of());
  }

  /** Returns the {@code foaf:mbox_sha1sum} of an address, given with or without {@code mailto:}. */
  @SuppressWarnings("deprecation") // FOAF prescribes SHA-1.
  public static String hashOfMailbox(String address) {
    String uri = "mailto:" + address.strip().replaceFirst("(?i)^mailto:", "");
    return Hashing.sha1().hashString(uri, UTF_8).toString();
  }

  /** Returns what to show for the person: the name, or else the most telling thing known. */
  public String label() {
    return Stream.of(List.of(name, nick, uri, homepage), seeAlso, mailboxHashes)
        .flatMap(List::stream)
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse("");
  }
}
