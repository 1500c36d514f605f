package io.rondo.sns.record;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.reverseOrder;

import java.util.List;
import java.util.stream.Stream;

/**
 * The start of a feed. Its size stays about the same, as old numbers move to pages.
 *
 * @param recent the numbers that are in no page, the newest first
 * @param changes the last few numbers that were added, edited or dropped, the latest last
 */
record FeedHead(List<Long> recent, List<Span> pages, List<Touch> changes) {
  static final FeedHead EMPTY = new FeedHead(List.of(), List.of(), List.of());
  static final int REMEMBERED_CHANGES = 32;

  /** A page's name, and the numbers at its ends. */
  record Span(long name, long newest, long oldest) {
    Span {
      checkArgument(oldest >= 0 && newest >= oldest);
    }

    String documentIn(String feed) {
      return "page/" + Long.toHexString(name) + "/" + feed;
    }
  }

  /** A change to {@code number}, which was made {@code at} a number of its own. */
  record Touch(long number, long at) {
    Touch {
      checkArgument(number >= 0);
    }
  }

  record Page(List<Long> numbers) {
    Page {
      numbers = newestFirst(numbers.stream());
    }
  }

  FeedHead {
    recent = newestFirst(recent.stream());
  }

  private static List<Long> newestFirst(Stream<Long> numbers) {
    return numbers.filter(number -> number >= 0).sorted(reverseOrder()).distinct().toList();
  }

  /** Pages that two devices cut at once may overlap, which a reader allows for. */
  static FeedHead merge(List<FeedHead> versions) {
    return versions.size() == 1
        ? versions.get(0)
        : new FeedHead(
            versions.stream().flatMap(head -> head.recent.stream()).toList(),
            versions.stream().flatMap(head -> head.pages.stream()).distinct().toList(),
            versions.stream().flatMap(head -> head.changes.stream()).distinct().toList());
  }

  static String documentOf(String feed) {
    return "feed/" + feed;
  }
}
