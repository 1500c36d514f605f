package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Multimaps;
import io.rondo.sns.Draft;
import io.rondo.sns.PostId;
import io.rondo.sns.Wiki;
import io.rondo.sns.WikiPage;
import io.rondo.sns.WikiRevision;
import io.rondo.sns.community.Tips.Tip;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Limits;
import io.rondo.sns.record.Maybe;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A {@link Wiki} made of its members' {@link Tips} and {@link Revision}s. */
final class RingWiki implements Wiki {
  private final Foundation foundation;
  private final Rosters rosters;
  private final Shelves shelves;
  private final Tips tips;
  private final Editor editor;
  private final Name community;

  RingWiki(Foundation foundation, Rosters rosters, Shelves shelves, Name community) {
    this.foundation = foundation;
    this.rosters = rosters;
    this.shelves = shelves;
    this.community = community;
    tips = new Tips(shelves);
    editor = new Editor(foundation, shelves, tips);
  }

  @Override
  public CompletableFuture<List<String>> titles() {
    return rosters
        .forReading(community)
        .thenCompose(tips::of)
        .thenApply(
            all ->
                Multimaps.asMap(all).values().stream()
                    .flatMap(page -> Tips.current(page).stream().filter(it -> !it.blank()).limit(1))
                    .map(Tip::title)
                    .sorted(String.CASE_INSENSITIVE_ORDER)
                    .toList());
  }

  @Override
  public CompletableFuture<Optional<WikiPage>> page(String title) {
    return historyOf(title).thenCompose(this::pageOf);
  }

  private CompletableFuture<Optional<WikiPage>> pageOf(History history) {
    return history
        .current()
        .thenCompose(this::views)
        .thenApply(
            current ->
                current.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                        new WikiPage(Tips.current(history.tips()).get(0).title(), current)));
  }

  @Override
  public CompletableFuture<WikiPage> save(String title, String text, Collection<PostId> base) {
    Name page = Name.of(title);
    String checked = Limits.text("a page", text, Draft.MAX_CHARS);
    Set<PostId> seen = Set.copyOf(base);
    return rosters
        .forWriting(community)
        .thenCompose(
            roster ->
                historyOf(roster, page)
                    .thenCompose(
                        history ->
                            history
                                .find(seen)
                                .thenCompose(
                                    parents ->
                                        editor.write(
                                            roster, title, checked, parents, history.tips())))
                    .thenCompose(written -> rosters.announce(community))
                    .thenCompose(announced -> historyOf(roster, page)))
        .thenCompose(this::pageOf)
        .thenApply(Optional::orElseThrow);
  }

  @Override
  public CompletableFuture<List<WikiRevision>> history(String title, int limit) {
    checkArgument(
        limit >= 1 && limit <= MAX_HISTORY,
        "a history has 1 to %s revisions, got %s",
        MAX_HISTORY,
        limit);
    return historyOf(title)
        .thenCompose(history -> history.newest(limit, 0))
        .thenCompose(this::views);
  }

  @Override
  public CompletableFuture<Optional<WikiRevision>> revision(String title, PostId id) {
    return historyOf(title)
        .thenCompose(history -> history.find(Set.of(id)))
        .thenCompose(this::views)
        .thenApply(found -> found.stream().findFirst());
  }

  private CompletableFuture<History> historyOf(String title) {
    Name page = Name.of(title);
    return rosters.forReading(community).thenCompose(roster -> historyOf(roster, page));
  }

  private CompletableFuture<History> historyOf(Roster roster, Name page) {
    return tips.of(roster).thenApply(all -> new History(shelves, roster, page, all.get(page)));
  }

  private CompletableFuture<List<WikiRevision>> views(List<History.Entry> entries) {
    return Maybe.present(
        entries,
        entry -> {
          PostId id = entry.link().id();
          Revision revision = entry.revision();
          return foundation
              .persons()
              .get(id.author())
              .thenApply(
                  found ->
                      found.map(it -> new WikiRevision(id, it, revision.text(), revision.base())));
        });
  }
}
