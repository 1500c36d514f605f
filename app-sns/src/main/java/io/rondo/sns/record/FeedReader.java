package io.rondo.sns.record;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Merges feeds, the newest first, and reads a page only on reaching it. One call at a time. */
public final class FeedReader {
  /** Honest pages are full and hardly overlap. A feed with many that are not is read no further. */
  private static final int SPARE_PAGES = 64;

  private static final int LEAST_IDS_A_PAGE = 16;

  record Source(AccountId account, String feed, FeedHead head) {}

  /** What is left of a list of numbers, or else a page that is yet to be read. */
  private record Run(PostId first, Source source, List<Long> rest, FeedHead.@Nullable Span page) {}

  private final Documents documents;
  private final PriorityQueue<Run> runs = new PriorityQueue<>(comparing(Run::first).reversed());
  private final Multiset<AccountId> pagesRead = HashMultiset.create();
  private int given;
  private PostId last;

  FeedReader(Documents documents, List<Source> sources, PostId before) {
    this.documents = documents;
    last = before;
    for (Source source : sources) {
      offer(source, source.head.recent());
      for (FeedHead.Span page : source.head.pages()) {
        if (page.oldest() <= before.number()) {
          runs.add(new Run(new PostId(source.account, page.newest()), source, List.of(), page));
        }
      }
    }
  }

  private void offer(Source source, List<Long> numbers) {
    for (int i = 0; i < numbers.size(); i++) {
      PostId first = new PostId(source.account, numbers.get(i));
      if (first.compareTo(last) < 0) {
        runs.add(new Run(first, source, numbers.subList(i + 1, numbers.size()), null));
        return;
      }
    }
  }

  /** Says whether {@link #next} may have more. */
  public boolean hasNext() {
    return !runs.isEmpty();
  }

  /** Returns the next {@code count} ids, or as many as there are. */
  public CompletableFuture<List<PostId>> next(int count) {
    return fill(new ArrayList<>(), count);
  }

  private CompletableFuture<List<PostId>> fill(List<PostId> ids, int count) {
    while (ids.size() < count && !runs.isEmpty()) {
      Run run = runs.remove();
      Source source = run.source;
      if (run.page != null) {
        if (pagesRead.add(source.account, 1) >= SPARE_PAGES + given / LEAST_IDS_A_PAGE) {
          runs.removeIf(other -> other.source.account.equals(source.account));
          continue;
        }
        return documents
            .newest(source.account, run.page.documentIn(source.feed), FeedHead.Page.class)
            .thenCompose(
                page -> {
                  page.ifPresent(found -> offer(source, found.numbers()));
                  return fill(ids, count);
                });
      }
      if (run.first.compareTo(last) < 0) {
        last = run.first;
        ids.add(last);
        given++;
      }
      offer(source, run.rest);
    }
    return completedFuture(ids);
  }
}
