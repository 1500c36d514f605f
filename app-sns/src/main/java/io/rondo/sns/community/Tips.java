package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Finds a wiki's current revisions without reading its history.
 *
 * <p>Each member keeps one document of tips: their last revision of each page, or several if none
 * of those is based on another. A tip names the other tips that it descends from, and those that
 * none names are current. So what is read grows with pages and members, and not with edits.
 */
record Tips(Shelves shelves) {
  private static final String DOCUMENT = "wiki";
  private static final int MAX_TIPS = 10_000;

  /** {@code replaces} has the numbers of revisions, and {@code blank} says that it has no text. */
  record Tip(String title, Revision.Link link, List<Long> replaces, boolean blank) {
    Tip {
      title = Name.checked(title);
    }

    long number() {
      return link.id().number();
    }
  }

  record Listing(List<Tip> tips) {
    Listing {
      checkArgument(tips.size() <= MAX_TIPS, "a member edits up to %s pages of a wiki", MAX_TIPS);
    }
  }

  /** Returns everyone's tips, by page. */
  CompletableFuture<ListMultimap<Name, Tip>> of(Roster roster) {
    return shelves
        .readAll(roster, roster.contributors(), DOCUMENT, Listing.class)
        .thenApply(all -> byPage(all.values()));
  }

  /** Returns those of one page's tips that are current, the newest first. */
  static List<Tip> current(List<Tip> tips) {
    Set<Long> replaced = tips.stream().flatMap(tip -> tip.replaces.stream()).collect(toSet());
    List<Tip> newestFirst = tips.stream().sorted(comparing(Tip::number).reversed()).toList();
    List<Tip> current = newestFirst.stream().filter(it -> !replaced.contains(it.number())).toList();
    // Tips that name each other are a lie, which must not make the page vanish.
    return current.isEmpty() ? newestFirst.stream().limit(1).toList() : current;
  }

  /** Adds one to this member's tips, and drops those that it replaces. */
  CompletableFuture<Void> add(Roster roster, Tip added) {
    return shelves.update(
        roster,
        DOCUMENT,
        Listing.class,
        versions ->
            new Listing(
                Stream.concat(tipsOf(versions), Stream.of(added))
                    .filter(tip -> !added.replaces.contains(tip.number()))
                    .distinct()
                    .toList()));
  }

  private static ListMultimap<Name, Tip> byPage(Collection<Listing> listings) {
    return Multimaps.index(tipsOf(listings).distinct().iterator(), tip -> Name.of(tip.title));
  }

  private static Stream<Tip> tipsOf(Collection<Listing> listings) {
    return listings.stream().flatMap(listing -> listing.tips.stream());
  }
}
