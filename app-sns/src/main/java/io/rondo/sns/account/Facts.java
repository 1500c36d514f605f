package io.rondo.sns.account;

import static java.util.Comparator.comparing;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import io.rondo.sns.Profile;
import io.rondo.sns.foaf.FoafPerson;
import io.rondo.sns.foaf.FoafProfile;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Stamp;
import io.rondo.sns.record.StoredFile;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an account has decided, which only its devices can read. Each fact is a register in which
 * the last write wins, so two devices that change different ones at once lose neither.
 */
public final class Facts {
  /** What this account has said of another. */
  public enum Tie {
    NONE,
    /** It states a friendship, and has not yet seen it returned. */
    ASKED,
    FRIEND,
    BLOCKED
  }

  @SuppressWarnings("ArrayRecordComponent") // Compared by its stamp and its bytes below.
  record Fact(Stamp stamp, byte[] value) {}

  record Form(SortedMap<String, Fact> facts) {}

  private static final Comparator<Fact> ORDER =
      comparing(Fact::stamp).thenComparing(Fact::value, Arrays::compare);
  private static final String PROFILE = "profile";
  private static final String PICTURE = "picture";
  private static final String LEFT = "left";
  private static final String TIE = "tie/";
  private static final String ENDORSED = "endorsed/";
  private static final String EXPELLED = "expelled/";
  private static final String TICKET = "ticket/";

  private final SortedMap<String, Fact> facts = new TreeMap<>();
  private final InstantSource clock;
  private boolean changed;

  Facts(List<Form> versions, InstantSource clock) {
    this.clock = clock;
    for (Form version : versions) {
      version.facts.forEach((name, fact) -> facts.merge(name, fact, BinaryOperator.maxBy(ORDER)));
    }
  }

  Form toForm() {
    return new Form(facts);
  }

  boolean isChanged() {
    return changed;
  }

  /** Returns the profile. */
  public Profile profile() {
    return get(PROFILE, Profile.class).orElseGet(() -> Profile.named("?"));
  }

  /** Replaces the profile. */
  public void setProfile(Profile profile) {
    set(PROFILE, profile);
  }

  /** Returns the picture. */
  public Optional<StoredFile> picture() {
    return get(PICTURE, StoredFile.class);
  }

  /** Replaces the picture, or with null removes it. */
  public void setPicture(@Nullable StoredFile picture) {
    set(PICTURE, picture);
  }

  /** Returns what has been said of another account. */
  public Tie tieWith(AccountId other) {
    return get(TIE + other, Tie.class).orElse(Tie.NONE);
  }

  /** Returns those of whom one thing has been said, in the order of their ids. */
  public List<AccountId> tied(Tie tie) {
    return named(TIE).map(AccountId::new).filter(other -> tieWith(other) == tie).toList();
  }

  /** Returns those whom this account calls its friends, whether or not they do the same. */
  public List<AccountId> friends() {
    return Stream.concat(tied(Tie.ASKED).stream(), tied(Tie.FRIEND).stream()).sorted().toList();
  }

  /** Says something of another account. */
  public void tie(AccountId other, Tie tie) {
    set(TIE + other, tie == Tie.NONE ? null : tie);
  }

  /** Gives or withdraws an endorsement. */
  public void endorse(AccountId other, boolean endorsed) {
    set(ENDORSED + other, endorsed ? true : null);
  }

  /** Expels an account or votes to, and withdraws any endorsement of it. */
  public void expel(AccountId other) {
    set(EXPELLED + other, true);
    endorse(other, false);
  }

  /** Says whether this account has expelled another, or voted to. */
  public boolean hasExpelled(AccountId other) {
    return get(EXPELLED + other, Boolean.class).isPresent();
  }

  /** Returns the open invitations, and when each ends. */
  public Map<NodeId, Instant> tickets() {
    Map<NodeId, Instant> tickets = new TreeMap<>();
    named(TICKET)
        .forEach(id -> get(TICKET + id, Instant.class).ifPresent(end -> tickets.put(id, end)));
    return tickets;
  }

  /** Says whether an invitation is open. */
  public boolean hasTicket(NodeId ticket) {
    return get(TICKET + ticket, Instant.class).isPresent();
  }

  /** Opens an invitation, or with null closes it. */
  public void setTicket(NodeId ticket, @Nullable Instant expires) {
    set(TICKET + ticket, expires);
  }

  /** Leaves. Endorsements and expulsions stay, as others' membership rests on them. */
  public void leave() {
    set(LEFT, true);
    setProfile(Profile.named(profile().name()));
    setPicture(null);
    named(TIE).toList().forEach(other -> set(TIE + other, null));
    tickets().keySet().forEach(ticket -> setTicket(ticket, null));
  }

  /** Returns the public part. */
  Statement state(AccountId self, Stamp stamp, String basis, PublicIdentity readingKey) {
    List<FoafPerson> knows =
        friends().stream().map(other -> FoafPerson.named(other.uri(), "")).toList();
    return new Statement(
        stamp,
        basis,
        new FoafProfile(Stated.describe(self, profile()), knows).toTurtle(),
        profile().about(),
        picture().orElse(null),
        readingKey,
        named(ENDORSED).map(AccountId::new).toList(),
        named(EXPELLED).map(AccountId::new).toList(),
        List.copyOf(tickets().keySet()),
        get(LEFT, Boolean.class).isPresent());
  }

  private Stream<NodeId> named(String prefix) {
    return facts.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
        .filter(fact -> fact.getValue().value.length > 0)
        .map(fact -> fact.getKey().substring(prefix.length()))
        .filter(id -> id.length() == 2 * NodeId.BYTES && id.chars().allMatch(HexFormat::isHexDigit))
        .map(id -> NodeId.fromBytes(HexFormat.of().parseHex(id)));
  }

  private <T> Optional<T> get(String name, Class<T> type) {
    return Optional.ofNullable(facts.get(name)).flatMap(fact -> Format.decode(fact.value, type));
  }

  private void set(String name, @Nullable Object value) {
    byte[] bytes = value == null ? new byte[0] : Format.encode(value);
    Fact old = facts.getOrDefault(name, new Fact(Stamp.ZERO, new byte[0]));
    if (!Arrays.equals(old.value, bytes)) {
      facts.put(name, new Fact(old.stamp.next(clock), bytes));
      changed = true;
    }
  }
}
