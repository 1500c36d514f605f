package io.rondo.sns;

import static io.rondo.sns.Town.assertRefused;
import static io.rondo.sns.Town.befriend;
import static io.rondo.sns.Town.post;
import static io.rondo.sns.Town.read;
import static io.rondo.sns.Town.texts;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.BlobId;
import io.rondo.core.BlobSource;
import io.rondo.core.SignedBucket;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.SnsException.Reason;
import io.rondo.sns.account.Accounts;
import io.rondo.sns.record.Catalog;
import io.rondo.sns.record.Documents;
import io.rondo.sns.record.Notices;
import io.rondo.sns.record.Pen;
import io.rondo.sns.record.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PostsTest extends SimulatedTown {

  private static void postMany(Member author, int count) {
    IntStream.range(0, count)
        .mapToObj(i -> author.posts().publish(Draft.of(Audience.friends(), "" + i)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void theTimelinePagesThroughEverythingOnceAndItsStartCostsTheSameHoweverLong() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member tomo = town.add("Tomo");
      befriend(nao, tomo);
      postMany(tomo, 20);
      long shortHistory = bytesOfTimeline(nao);
      postMany(nao, 5);
      postMany(tomo, 280);
      assertThat(bytesOfTimeline(nao)).isLessThan(shortHistory * 3 / 2);

      List<PostId> all = new ArrayList<>();
      PostPage page = nao.posts().timeline(70).join();
      for (; page.next().isPresent(); page = nao.posts().timeline(70, page.next().get()).join()) {
        page.posts().forEach(post -> all.add(post.id()));
      }
      page.posts().forEach(post -> all.add(post.id()));
      assertThat(all).hasSize(305).doesNotHaveDuplicates().isSortedAccordingTo(reverseOrder());
    }
  }

  private long bytesOfTimeline(Member member) {
    settle();
    assertThat(member.posts().timeline(20).join().posts()).hasSize(20);
    long before = sim.traffic().bytes();
    member.posts().timeline(20).join();
    return sim.traffic().bytes() - before;
  }

  @Test
  void commentsFollowWhatTheyAnswerWhateverTheClocksAndAWithheldNoticeHidesNothingAnswered() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      town.useClock(InstantSource.offset(InstantSource.system(), Duration.ofHours(-3)));
      Member slow = town.add("Slow");
      befriend(nao, slow);
      PostId post = post(nao, Audience.friends(), "question");
      PostId first = nao.posts().comment(post, "1").join().id();
      PostId second = slow.posts().comment(post, "2").join().id();
      PostId third = nao.posts().comment(post, "3").join().id();
      PostId fourth = slow.posts().comment(post, "4").join().id();
      new Notices(sim.anyNode(), nao.id()).remove("comments/" + post, first).join();
      assertThat(nao.posts().comments(post).join())
          .extracting(Comment::text)
          .containsExactly("1", "2", "3", "4");

      slow.posts().editComment(post, fourth, "four").join();
      nao.posts().deleteComment(post, third).join();
      nao.posts().deleteComment(post, second).join();
      assertRefused(Reason.NOT_ALLOWED, () -> slow.posts().deleteComment(post, first).join());
      assertRefused(Reason.NOT_ALLOWED, () -> slow.posts().edit(post, "", "mine").join());
      assertThat(slow.posts().comments(post).join())
          .extracting(Comment::text)
          .containsExactly("1", "four");
    }
  }

  @Test
  void aDeviceThatWasOffErasesItsCopiesOfWhatWasDeletedOrEditedMeanwhile() {
    try (Town town = town(Governance.OPERATOR)) {
      Member laptop = town.founder();
      Member phone = town.link(laptop);
      CommunitiesTest.gather(Community.Access.OPEN, laptop);
      Upload file = new Upload("a.bin", "application/octet-stream", new byte[100]);
      PostId inBlog =
          laptop.posts().publish(Draft.of(Audience.everyone(), "regret").with(file)).join().id();
      PostId onBoard = post(laptop, CommunitiesTest.BOARD, "regret");
      PostId edited = post(laptop, Audience.everyone(), "regret");
      PostId comment = laptop.posts().comment(edited, "regret").join().id();
      NodeId device = new Insider(sim.anyNode(), town.folderOf(laptop)).device().id();
      List<String> names =
          List.of(
              "post/%x".formatted(inBlog.number()),
              "post/%x".formatted(onBoard.number()),
              "post/%x".formatted(edited.number()),
              "comment/%s/%x".formatted(edited, comment.number()));
      assertThat(names).allMatch(name -> stored(device, name).contains("regret"));
      BlobId blob =
          new BlobId(
              stored(device, names.get(0)).replaceAll("(?s).*blobx@(\\p{XDigit}{64}).*", "$1"));
      BlobSource blobs = sim.anyNode().blobs("sns/files/1", device);
      assertThat(blobs.size(blob).join()).isPresent();
      laptop.close();

      phone.posts().delete(inBlog).join();
      phone.posts().delete(onBoard).join();
      phone.posts().edit(edited, "", "better").join();
      phone.posts().deleteComment(edited, comment).join();
      postMany(phone, 40);
      Member back = town.reopen(laptop);
      settle();

      assertThat(names).noneMatch(name -> stored(device, name).contains("regret"));
      assertThat(blobs.size(blob).join()).isEmpty();
      assertThat(read(back, edited)).contains("better");
    }
  }

  private String stored(NodeId device, String name) {
    SignedBucket<byte[]> bucket = sim.anyNode().signed("sns/documents/1", byte[].class);
    return new String(bucket.get(device, name).join().orElseThrow().value(), ISO_8859_1);
  }

  @Test
  void anEditOnOneDeviceDoesNotBringBackWhatAnotherDeletesAtThatMoment() {
    try (Town town = town(Governance.OPERATOR)) {
      Member laptop = town.founder();
      Member phone = town.link(laptop);
      PostId post = post(laptop, Audience.friends(), "oops");

      CompletableFuture<Post> edit = phone.posts().edit(post, "", "still here");
      laptop.posts().delete(post).join();
      settle();

      assertThat(edit).isDone();
      assertThat(read(laptop, post)).isEmpty();
    }
  }

  @Test
  void aFriendWhoListsThousandsOfPagesDoesNotHoldUpTheTimeline() {
    try (Town town = town(Governance.OPERATOR)) {
      Member nao = town.founder();
      Member rogue = town.add("Rogue");
      befriend(nao, rogue);
      postMany(nao, 20);
      long honest = bytesOfTimeline(nao);
      long top = PostId.firstNumberAt(Instant.now().plusSeconds(60));
      List<Map<String, Long>> pages =
          LongStream.range(0, 3000)
              .mapToObj(name -> Map.of("name", name, "newest", top, "oldest", top))
              .toList();
      Pen pen = new Insider(sim.anyNode(), town.folderOf(rogue)).pen();
      Documents documents = new Documents(pen, new Accounts(pen.node()), new Catalog(pen));
      Map<String, ?> head = Map.of("recent", List.of(), "changes", List.of(), "pages", pages);
      Tasks.on(pen.node(), documents.put("feed/blog", head)).join();

      assertThat(bytesOfTimeline(nao)).isLessThan(honest * 5);
    }
  }

  @Test
  void oneDeviceEditsAndDeletesAnothersPostAndNonsenseSpoilsNoPage() {
    try (Town town = town(Governance.OPERATOR)) {
      Member laptop = town.founder();
      Member phone = town.link(laptop);
      post(laptop, Audience.everyone(), "stays");
      PostId edited = post(laptop, Audience.friends(), "frist");
      PostId deleted = post(laptop, Audience.friends(), "oops");
      Insider insider = new Insider(sim.anyNode(), town.folderOf(laptop));
      insider.overwrite(
          post(laptop, Audience.everyone(), "spoilt"), Map.of("audienceName", "everyone"));

      assertThat(phone.posts().edit(edited, "Title", "first").join().edited()).isPresent();
      phone.posts().delete(deleted).join();
      settle();

      assertThat(texts(laptop.posts().timeline(2))).containsExactly("first", "stays");
      assertThat(read(laptop, deleted)).isEmpty();
      assertRefused(Reason.NOT_FOUND, () -> laptop.posts().edit(deleted, "", "back").join());
    }
  }
}
