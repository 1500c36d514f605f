package io.rondo.sns.community;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.sns.PostId;
import io.rondo.sns.Wiki;
import io.rondo.sns.community.Revision.Link;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Maybe;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One call's reading of a page's revisions, back from its tips. One step at a time. */
final class History {
  /** A revision that is what its link says. */
  record Entry(Link link, Revision revision) {}

  private final Shelves shelves;
  private final Roster roster;
  private final Name page;
  private final List<Tips.Tip> tips;

  private final Map<Link, Optional<Entry>> read = new HashMap<>();
  private final NavigableSet<Link> known =
      new TreeSet<>(comparing(Link::id).thenComparing(Link::digest).reversed());

  History(Shelves shelves, Roster roster, Name page, List<Tips.Tip> tips) {
    this.shelves = shelves;
    this.roster = roster;
    this.page = page;
    this.tips = tips;
    tips.forEach(tip -> known.add(tip.link()));
  }

  List<Tips.Tip> tips() {
    return tips;
  }

  /** Returns the current revisions. One that is gone gives way to those that it replaced. */
  CompletableFuture<List<Entry>> current() {
    List<Tips.Tip> left = tips.stream().filter(tip -> !isGone(tip.link())).toList();
    List<Link> links = Tips.current(left).stream().map(Tips.Tip::link).toList();
    return readThen(links, this::current);
  }

  /** Returns up to {@code limit} of the newest revisions whose numbers reach {@code least}. */
  CompletableFuture<List<Entry>> newest(int limit, long least) {
    List<Link> links =
        known.stream()
            .takeWhile(link -> link.id().number() >= least)
            .filter(link -> !isGone(link))
            .limit(limit)
            .toList();
    return readThen(links, () -> newest(limit, least));
  }

  /** Returns those of {@code ids} that are in the page's history. */
  CompletableFuture<List<Entry>> find(Set<PostId> ids) {
    List<Link> links = known.stream().filter(link -> ids.contains(link.id())).toList();
    if (links.size() >= ids.size()) {
      return Maybe.present(links, this::read);
    }
    return newest(Wiki.MAX_HISTORY, Collections.min(ids).number())
        .thenApply(all -> all.stream().filter(it -> ids.contains(it.link.id())).toList());
  }

  private boolean isGone(Link link) {
    return Optional.empty().equals(read.get(link));
  }

  /** Gives the entries if all have been read. Otherwise what they tell may change the choice. */
  private CompletableFuture<List<Entry>> readThen(
      List<Link> links, Supplier<CompletableFuture<List<Entry>>> chooseAgain) {
    List<Link> unread = links.stream().filter(link -> !read.containsKey(link)).toList();
    if (unread.isEmpty()) {
      return completedFuture(
          links.stream().flatMap(it -> requireNonNull(read.get(it)).stream()).toList());
    }
    return Futures.map(unread, this::read)
        .thenCompose(
            found -> {
              for (int i = 0; i < unread.size(); i++) {
                read.put(unread.get(i), found.get(i));
                found.get(i).ifPresent(entry -> known.addAll(entry.revision.earlier()));
              }
              return chooseAgain.get();
            });
  }

  private CompletableFuture<Optional<Entry>> read(Link link) {
    return shelves
        .read(roster, link.id().author(), link.document(), Revision.class)
        .thenApply(
            versions ->
                versions.stream()
                    .filter(it -> it.page().equals(page) && Format.digest(it).equals(link.digest()))
                    .findFirst()
                    .map(revision -> new Entry(link, revision)));
  }
}
