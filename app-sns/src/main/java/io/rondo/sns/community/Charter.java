package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparing;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.rondo.sns.AccountId;
import io.rondo.sns.Community;
import io.rondo.sns.record.Limits;
import io.rondo.sns.record.Stamp;
import java.time.InstantSource;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The administrator's signed word on a community.
 *
 * @param founded tells this community from others that have had the name
 * @param term how many administrators came before this one
 * @param seats the last decision on each account that has had one, in the order of the accounts
 * @param successor who may take over
 * @param inherited the {@link Keys} of earlier terms, under a key of this one
 * @param ended whether it was dissolved, or the successor has taken over
 */
record Charter(
    String name,
    String about,
    Community.Access access,
    long founded,
    int term,
    List<Seat> seats,
    @Nullable AccountId successor,
    @Nullable Locked inherited,
    boolean ended) {
  private static final int MAX_ABOUT_CHARS = 10_000;
  private static final int MAX_SEATS = 10_000;

  /** Of two decisions made at the same time, the later in this order holds. */
  enum Status {
    MEMBER,
    LEFT,
    DECLINED,
    REMOVED
  }

  /** A decision, which answers the {@link Application} with the number {@code answered}. */
  record Seat(AccountId account, Status status, long answered, Stamp at) {}

  Charter {
    name = Name.checked(name);
    about = Limits.text("a description", about, MAX_ABOUT_CHARS);
    checkArgument(seats.size() <= MAX_SEATS, "a community lists up to %s accounts", MAX_SEATS);
  }

  /**
   * Joins what the administrator's devices wrote at once, so that no decision is lost. Past the
   * limit the newest stands alone, as a rival's charter must not fail those who read it.
   */
  static Optional<Charter> merge(List<Charter> versions) {
    return versions.stream()
        .findFirst()
        .map(
            newest -> {
              List<Seat> all =
                  versions.stream()
                      .filter(it -> it.founded == newest.founded && it.term == newest.term)
                      .flatMap(it -> it.seats.stream())
                      .toList();
              boolean fits = all.stream().map(Seat::account).distinct().count() <= MAX_SEATS;
              return newest.with(fits ? all : List.of());
            });
  }

  boolean isClosed() {
    return access == Community.Access.CLOSED;
  }

  /** The administrator's keyring. */
  String ring() {
    return "community/" + Long.toHexString(founded) + "/" + term;
  }

  /** A member's own keyring, for when the administrator's is out of date. */
  String interimRing() {
    return "community/" + Long.toHexString(founded) + "/interim";
  }

  Optional<Seat> seatOf(AccountId account) {
    int place = Collections.binarySearch(Lists.transform(seats, Seat::account), account);
    return place < 0 ? Optional.empty() : Optional.of(seats.get(place));
  }

  List<AccountId> members() {
    return having(EnumSet.of(Status.MEMBER));
  }

  List<AccountId> everAdmitted() {
    return having(EnumSet.of(Status.MEMBER, Status.LEFT, Status.REMOVED));
  }

  private List<AccountId> having(Set<Status> statuses) {
    return seats.stream().filter(it -> statuses.contains(it.status)).map(Seat::account).toList();
  }

  Charter deciding(AccountId account, Status status, long answered, InstantSource clock) {
    Stamp at = seatOf(account).map(Seat::at).orElse(Stamp.ZERO).next(clock);
    return with(List.of(new Seat(account, status, answered, at)));
  }

  private Charter with(List<Seat> decisions) {
    BinaryOperator<Seat> later =
        BinaryOperator.maxBy(comparing(Seat::at).thenComparing(Seat::status));
    Map<AccountId, Seat> all = new TreeMap<>();
    Iterables.concat(seats, decisions).forEach(seat -> all.merge(seat.account, seat, later));
    Seat next = successor == null ? null : all.get(successor);
    AccountId heir = next != null && next.status == Status.MEMBER ? successor : null;
    return new Charter(
        name, about, access, founded, term, List.copyOf(all.values()), heir, inherited, ended);
  }

  Charter describedAs(String text) {
    return new Charter(name, text, access, founded, term, seats, successor, inherited, ended);
  }

  Charter offeredTo(AccountId heir) {
    return new Charter(name, about, access, founded, term, seats, heir, inherited, ended);
  }

  Charter nextTerm(@Nullable Locked keys) {
    return new Charter(name, about, access, founded, term + 1, seats, null, keys, false);
  }

  /** What stays leads members who were away to the successor, if there is one. */
  Charter end(@Nullable AccountId heir) {
    return new Charter(name, "", access, founded, term, List.of(), heir, null, true);
  }
}
