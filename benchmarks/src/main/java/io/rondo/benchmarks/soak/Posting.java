package io.rondo.benchmarks.soak;

import io.rondo.core.Node;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.Governance;
import io.rondo.sns.Member;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import io.rondo.sns.Posts;
import io.rondo.sns.Profile;
import io.rondo.sns.Sns;
import io.rondo.sns.SnsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;

/** Posts to friends and deletes old posts, while a friend on another node reads. */
final class Posting extends Workload {
  private static final int KEPT = 15;

  private final Member author;
  private final Member friend;
  private final Ledger<PostId, String> ledger = new Ledger<>();
  private final Deque<PostId> live = new ArrayDeque<>();

  Posting(Node one, Node other, SplittableRandom random) {
    super("sns", Duration.ofSeconds(2), random);
    author =
        Sns.on(one, Path.of("author"))
            .found("Soak", Governance.OPERATOR, Profile.named("Author"))
            .join()
            .member();
    friend =
        Sns.on(other, Path.of("friend"))
            .join(author.club().invite("").join(), Profile.named("Friend"))
            .join()
            .member();
    friend.people().befriend(author.id()).join();
    author.people().befriend(friend.id()).join();
  }

  @Override
  void step() {
    if (live.size() > KEPT) {
      PostId oldest = live.getFirst();
      delete(oldest);
      live.removeFirst();
      read(oldest);
    }
    String text = "post " + Long.toHexString(random.nextLong());
    PostId id = author.posts().publish(Draft.of(Audience.friends(), text)).join().id();
    ledger.acknowledge(id, Optional.of(text));
    live.add(id);
    read(id);
  }

  /** A deletion that failed may have taken effect, and then the next finds nothing. */
  private void delete(PostId id) {
    boolean tried = ledger.allowed(id).contains(Optional.empty());
    try {
      ledger.write(id, Optional.empty(), () -> author.posts().delete(id));
    } catch (CompletionException e) {
      if (!(tried
          && e.getCause() instanceof SnsException refusal
          && refusal.reason() == SnsException.Reason.NOT_FOUND)) {
        throw e;
      }
      ledger.acknowledge(id, Optional.empty());
    }
  }

  private void read(PostId id) {
    check(ledger, id, friend.posts().get(id).join().map(Post::text));
  }

  @Override
  void audit() throws Exception {
    ledger.keys().stream().skip(Math.max(0, ledger.keys().size() - 3 * KEPT)).forEach(this::read);
    List<PostId> shown =
        friend.posts().timeline(Posts.MAX_PAGE).join().posts().stream().map(Post::id).toList();
    awaiting(shown.containsAll(live), "the friend's timeline");
    shown.stream()
        .filter(id -> ledger.keys().contains(id) && !live.contains(id))
        .forEach(id -> demand(false, "%s was deleted, and is on the timeline", id));
  }
}
