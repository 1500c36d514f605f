package io.rondo.sns.community;

import static java.util.Comparator.comparing;

import com.google.common.collect.Multimaps;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import io.rondo.sns.community.Revision.Link;
import io.rondo.sns.community.Tips.Tip;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Format;
import io.rondo.sns.record.Numbers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Writes revisions of wiki pages. */
record Editor(Foundation foundation, Shelves shelves, Tips tips) {
  CompletableFuture<Void> write(
      Roster roster, String title, String text, List<History.Entry> parents, List<Tip> before) {
    List<Link> direct = parents.stream().map(History.Entry::link).toList();
    Stream<Link> remote =
        parents.stream()
            .flatMap(parent -> parent.revision().earlier().stream())
            .distinct()
            .sorted(comparing(Link::id).reversed())
            .limit(Revision.MAX_EARLIER);
    Revision revision =
        new Revision(
            Name.of(title),
            text,
            direct.stream().map(Link::id).toList(),
            Stream.concat(direct.stream(), remote).distinct().toList());
    long latest = direct.stream().mapToLong(link -> link.id().number()).max().orElse(0);
    long number = Numbers.after(latest, foundation.feeds().nextNumber());
    Link link = new Link(new PostId(foundation.me(), number), Format.digest(revision));
    Tip tip = new Tip(title, link, replacedBy(revision, before), text.isBlank());
    return shelves
        .put(roster, link.document(), revision)
        .thenCompose(stored -> tips.add(roster, tip));
  }

  /** Returns the tips that a revision descends from: those it links to, and all that they name. */
  private static List<Long> replacedBy(Revision revision, List<Tip> tips) {
    Set<Long> ancestors = new HashSet<>();
    for (Tip tip : tips) {
      if (revision.earlier().contains(tip.link())) {
        ancestors.add(tip.number());
        ancestors.addAll(tip.replaces());
      }
    }
    return tips.stream().map(Tip::number).filter(ancestors::contains).toList();
  }

  /**
   * Saves again, as this member, each current revision by one of {@code departing}. Their own will
   * not be read any more, and they could erase it.
   */
  CompletableFuture<Void> adopt(Roster roster, Set<AccountId> departing) {
    return tips.of(roster)
        .thenCompose(
            all ->
                Futures.map(
                    Multimaps.asMap(all).values(), 16, page -> adopt(roster, departing, page)))
        .thenAccept(adopted -> {});
  }

  private CompletableFuture<List<Void>> adopt(
      Roster roster, Set<AccountId> departing, List<Tip> page) {
    History history = new History(shelves, roster, Name.of(page.get(0).title()), page);
    return Futures.map(
        Tips.current(page).stream()
            .filter(tip -> departing.contains(tip.link().id().author()))
            .toList(),
        tip ->
            history
                .find(Set.of(tip.link().id()))
                .thenCompose(
                    found ->
                        found.isEmpty()
                            ? Futures.done()
                            : write(
                                roster, tip.title(), found.get(0).revision().text(), found, page)));
  }
}
