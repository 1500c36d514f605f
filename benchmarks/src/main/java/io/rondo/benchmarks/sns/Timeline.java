package io.rondo.benchmarks.sns;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.cache.Cache;
import io.rondo.core.Registration;
import io.rondo.core.identity.SigningKey;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.Event;
import io.rondo.sns.Invitation;
import io.rondo.sns.Member;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A reader whose friends all post to their friends. Every page is checked against what they wrote.
 */
final class Timeline {
  private static final int PAGE = 30;
  private static final String FILLER = " Lorem ipsum dolor sit amet.".repeat(10);

  private final Stage stage;
  private final Member reader;
  private final int count;
  private List<Member> friends = List.of();
  private final List<String> expected = new ArrayList<>();
  private int postsEach;
  private int devices;

  Timeline(Stage stage, int friends) {
    this.stage = stage;
    reader = stage.founder();
    stage.addFriends(friends);
    count = friends;
  }

  void openFriends() {
    friends = Stage.inWaves(count, 16, i -> stage.person(i).open());
  }

  /** The last round is one post each, so that a page needs as many authors' keys as it can. */
  void growTo(int posts) {
    int bulk = posts - postsEach - 1;
    for (Member friend : friends) {
      Stage.inWaves(bulk, 1000, i -> friend.posts().publish(draft("old " + i)));
    }
    postsEach = posts;
    for (Member friend : friends) {
      remember(friend.posts().publish(draft(friend.id() + " at " + posts)).join());
    }
  }

  private static Draft draft(String text) {
    return Draft.of(Audience.friends(), text + FILLER);
  }

  private void remember(Post post) {
    expected.add(0, post.text());
    expected.subList(Math.min(PAGE, expected.size()), expected.size()).clear();
  }

  /** Waits until the watches have brought the reader the last post. */
  void awaitNews() {
    Stopwatch watch = Stopwatch.createStarted();
    while (!reader.posts().timeline(1).join().posts().get(0).text().equals(expected.get(0))) {
      checkState(watch.elapsed().toMinutes() < 1, "the last post did not arrive");
    }
  }

  /** Times the first page on a device that has read it before. */
  double warm() {
    return millisOfPage(Stopwatch.createStarted(), reader);
  }

  /** Times a new client's start, its linking to the account, and its first page. */
  double onNewDevice() {
    Invitation code = reader.account().linkDevice("");
    forgetSignatures();
    Stopwatch watch = Stopwatch.createStarted();
    try (Member device = stage.device("device-" + ++devices).link(code).join()) {
      return millisOfPage(watch, device);
    }
  }

  /** The process is shared, but a new device has checked nothing. No user has a need for this. */
  private static void forgetSignatures() {
    try {
      for (String name : List.of("VERIFIED", "RECENT")) {
        Field cache = SigningKey.class.getDeclaredField(name);
        cache.setAccessible(true);
        ((Cache<?, ?>) cache.get(null)).invalidateAll();
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("SigningKey keeps its caches elsewhere now", e);
    }
  }

  /** The same in a JVM of its own, from when its client is on the network. */
  double inNewProcess() {
    List<String> lines =
        stage.deviceInNewProcess(
            "device-" + ++devices, reader.account().linkDevice(""), expected.size());
    checkState(lines.stream().skip(1).toList().equals(expected), "the timeline is wrong");
    return Double.parseDouble(lines.get(0));
  }

  private double millisOfPage(Stopwatch watch, Member device) {
    List<Post> page = device.posts().timeline(expected.size()).join().posts();
    double millis = SnsSuite.millis(watch);
    checkState(page.stream().map(Post::text).toList().equals(expected), "the timeline is wrong");
    return millis;
  }

  /**
   * Times a post by the one who has all the friends, until the last of them has heard and read it.
   */
  double delivery() {
    Draft draft = draft("news " + System.nanoTime());
    List<CompletableFuture<Optional<Post>>> read = new ArrayList<>();
    List<Registration> watches = new ArrayList<>();
    for (Member friend : friends) {
      CompletableFuture<PostId> heard = new CompletableFuture<>();
      watches.add(
          friend.watch(
              event -> {
                if (event instanceof Event.PostChanged changed) {
                  heard.complete(changed.post());
                }
              }));
      read.add(heard.thenCompose(friend.posts()::get).orTimeout(1, TimeUnit.MINUTES));
    }
    Stopwatch watch = Stopwatch.createStarted();
    remember(reader.posts().publish(draft).join());
    read.forEach(post -> checkState(post.join().orElseThrow().text().equals(draft.text())));
    double millis = SnsSuite.millis(watch);
    watches.forEach(Registration::close);
    return millis;
  }

  /** Or else all of them would take in a new device on the same cores that it is timed on. */
  void closeFriends() {
    friends.forEach(Member::close);
  }
}
