package io.rondo.sns.people;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Standing;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.account.Dossier;
import io.rondo.sns.account.Roll;
import io.rondo.sns.record.Format;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The members within some steps of one, by friendships that both sides state. */
public final class Circle {
  private final Map<AccountId, Dossier> people = new LinkedHashMap<>();
  private final Map<AccountId, Integer> steps = new LinkedHashMap<>();
  private final Map<AccountId, AccountId> through = new HashMap<>();
  private final Map<AccountId, Optional<Dossier>> read = new HashMap<>();

  private final Accounts accounts;
  private final Roll roll;
  private final Search search;

  /**
   * What to look for.
   *
   * @param barred those who are left out, with whoever is near only through them
   * @param fresh whether each account is read from the ring again
   * @param goal someone at whose distance the search may stop
   */
  record Search(int steps, Set<AccountId> barred, boolean fresh, Optional<AccountId> goal) {}

  private Circle(Accounts accounts, Roll roll, Search search) {
    this.accounts = accounts;
    this.roll = roll;
    this.search = search;
  }

  /** Searches breadth first. The circle of someone who is no member is empty. */
  static CompletableFuture<Circle> around(
      AccountId centre, Accounts accounts, Roll roll, Search search) {
    Circle circle = new Circle(accounts, roll, search);
    return circle
        .load(List.of(centre))
        .thenCompose(
            loaded -> {
              circle.member(centre).ifPresent(found -> circle.add(found, 0));
              return circle.widen(List.copyOf(circle.people.values()), 1);
            });
  }

  private CompletableFuture<Circle> widen(List<Dossier> rim, int distance) {
    if (rim.isEmpty() || distance > search.steps || search.goal.filter(this::has).isPresent()) {
      return completedFuture(this);
    }
    return load(rim.stream().flatMap(inner -> inner.knows().stream()).toList())
        .thenCompose(
            loaded -> {
              List<Dossier> next = new ArrayList<>();
              for (Dossier inner : rim) {
                for (AccountId id : inner.knows()) {
                  Optional<Dossier> outer = has(id) ? Optional.empty() : member(id);
                  if (outer.isPresent() && outer.get().isFriendOf(inner)) {
                    add(outer.get(), distance);
                    through.put(id, inner.id());
                    next.add(outer.get());
                  }
                }
              }
              return widen(next, distance + 1);
            });
  }

  private CompletableFuture<Void> load(List<AccountId> named) {
    List<AccountId> wanted =
        named.stream()
            .filter(id -> !read.containsKey(id) && roll.admitted().contains(id))
            .filter(id -> !search.barred.contains(id))
            .distinct()
            .toList();
    return Futures.map(wanted, id -> accounts.get(id, search.fresh))
        .thenAccept(
            found -> {
              for (int i = 0; i < wanted.size(); i++) {
                read.put(wanted.get(i), found.get(i));
              }
            });
  }

  private Optional<Dossier> member(AccountId id) {
    return read.getOrDefault(id, Optional.empty())
        .filter(found -> roll.standingOf(found) == Standing.MEMBER);
  }

  private void add(Dossier person, int distance) {
    people.put(person.id(), person);
    steps.put(person.id(), distance);
  }

  /** Says whether someone is in it. */
  public boolean has(AccountId id) {
    return people.containsKey(id);
  }

  /** Returns everyone, the centre and then the nearest first. */
  public List<Dossier> everyone() {
    return List.copyOf(people.values());
  }

  /** Returns all but the centre. */
  public List<Dossier> others() {
    return people.values().stream().skip(1).toList();
  }

  Map<AccountId, Integer> steps() {
    return Collections.unmodifiableMap(steps);
  }

  /** Returns a shortest chain from the centre, with both ends. */
  public Optional<List<Dossier>> pathTo(AccountId id) {
    if (!has(id)) {
      return Optional.empty();
    }
    List<Dossier> path = new ArrayList<>();
    for (AccountId step = id; step != null; step = through.get(step)) {
      path.add(0, requireNonNull(people.get(step)));
    }
    return Optional.of(path);
  }

  /**
   * Returns a digest that changes with any statement that was consulted. Unlike the list of people,
   * it therefore shows that someone came and went between two searches.
   */
  public String version() {
    Map<String, List<?>> stamps = new TreeMap<>();
    read.forEach(
        (id, found) ->
            found.ifPresent(
                it ->
                    stamps.put(
                        id.toString(), List.of(it.statement().stamp(), it.statement().basis()))));
    return Format.digest(stamps);
  }
}
