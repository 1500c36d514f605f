package io.rondo.examples.sns;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import io.rondo.bloom.SearchIndex;
import io.rondo.chord.Chord;
import io.rondo.core.Network;
import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.sns.Audience;
import io.rondo.sns.Community;
import io.rondo.sns.Draft;
import io.rondo.sns.Governance;
import io.rondo.sns.Member;
import io.rondo.sns.PostId;
import io.rondo.sns.Profile;
import io.rondo.sns.Upload;
import io.rondo.sns.web.Seat;
import io.rondo.sns.web.Uplink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Three nodes in memory, and a club of made-up people on them. */
final class SampleClub implements AutoCloseable {
  private static final int NODES = 3;
  private static final String DEVICE = "Sample device";
  private static final String WALKS = "Weekend walks";
  private static final String COMMITTEE = "Committee";

  private final Path folder;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Seat> seats = new ArrayList<>();

  SampleClub() throws IOException {
    folder = Files.createTempDirectory("rondo-sns-demo");
  }

  Path folder() {
    return folder;
  }

  /** Returns the founder's seat. */
  Seat visitor() {
    return seats.get(0);
  }

  void populate() throws IOException {
    Network network = Network.withSecret(Secret.generate());
    while (nodes.size() < NODES) {
      Node.Builder builder = Node.builder(network, Chord.routing()).rule(SearchIndex.rule());
      Node node = (nodes.isEmpty() ? builder : builder.join(nodes.get(0).address())).start();
      nodes.add(node);
      node.ready().join();
    }
    seat().found("Sample Club", Governance.OPERATOR, profile("Aiko", "Plans the walks."), DEVICE);
    Member aiko = visitor().member();
    Member ben = join("Ben", "Carries the camera.");
    Member chie = join("千絵", "山と温泉が好きです。");
    Member dev = join("Dev", "Keeps the accounts.");
    Member emma = join("Emma", "Bakes for the summit.");
    Member farid = join("Farid", "Reads the maps.");
    Member goro = join("五郎", "鳥を見ています。");
    Member hana = join("Hana", "New this spring.");
    Member ivo = join("Ivo", "Drives the van.");
    befriend(aiko, ben, chie, dev);
    befriend(ben, chie, emma, farid);
    befriend(chie, goro);
    befriend(dev, hana);
    befriend(farid, ivo);
    hana.people().befriend(aiko.id()).join();

    communities(aiko, ben, chie, dev, emma);
    posts(aiko, ben, chie, dev, emma);
    aiko.messages().send(ben.id(), "Can you bring the **big** map on Saturday?").join();
    ben.messages().send(aiko.id(), "Yes, and a spare compass. See you at the station.").join();
  }

  private static void posts(Member aiko, Member ben, Member chie, Member dev, Member emma)
      throws IOException {
    post(
        emma,
        Audience.friendsOfFriends(),
        "Summit flapjacks",
        "Oats, butter, syrup and a little salt. Bake for 25 minutes.");
    post(
        dev,
        Audience.everyone(),
        "How this club works",
        "There is no server. Each post is **signed** by its author, and encrypted for its audience unless it is for everyone, like this one.");
    post(
        aiko,
        Audience.friends(),
        "Saturday",
        "- Meet at the station at 8:10\n- 14 km, with lunch by the lake\n- Back before dark");
    post(chie, Audience.friends(), "", "週末は晴れるそうです。下山したら温泉に寄りませんか？");
    byte[] ridge = Resources.toByteArray(SampleClub.class.getResource("ridge.png"));
    Draft draft =
        Draft.of(
                Audience.friendsOfFriends(),
                "Worth the early start. The lake is just behind the second ridge.")
            .titled("Sunrise from the ridge")
            .with(new Upload("ridge.png", "image/png", ridge));
    PostId sunrise = ben.posts().publish(draft).join().id();
    chie.posts().comment(sunrise, "きれい！").join();
    aiko.posts().comment(sunrise, "Let us go that way on Saturday.").join();
  }

  private static void communities(Member aiko, Member ben, Member chie, Member dev, Member emma) {
    ben.communities().create(WALKS, "Routes, lifts and lunches.", Community.Access.OPEN).join();
    List.of(aiko, chie, emma).forEach(each -> each.communities().join(WALKS).join());
    post(emma, Audience.community(WALKS), "", "Two seats are free in the van.");
    ben.communities()
        .wiki(WALKS)
        .save(
            "Routes",
            "| Route | Length | Climb |\n|---|--:|--:|\n| Lake loop | 14 km | 420 m |\n| North ridge | 19 km | 980 m |\n\nSee also [what to bring](Kit).",
            List.of())
        .join();
    // Neither has seen the other's, so the wiki keeps both.
    chie.communities().wiki(WALKS).save("Kit", "- Boots\n- A towel", List.of()).join();
    emma.communities().wiki(WALKS).save("Kit", "- Boots\n- A flask of tea", List.of()).join();

    aiko.communities().create(COMMITTEE, "The club's own affairs.", Community.Access.CLOSED).join();
    List.of(ben, dev, chie).forEach(each -> each.communities().join(COMMITTEE).join());
    List.of(ben, dev).forEach(each -> aiko.communities().approve(COMMITTEE, each.id()).join());
    post(dev, Audience.community(COMMITTEE), "Dues", "All but two have paid for this year.");
    dev.communities()
        .secrets(COMMITTEE)
        .deposit(
            "Code of the hut's key box",
            "0000 (a sample)",
            2,
            List.of(aiko.id(), ben.id(), dev.id()))
        .join();
  }

  private static void post(Member author, Audience audience, String title, String text) {
    author.posts().publish(Draft.of(audience, text).titled(title)).join();
  }

  private static void befriend(Member one, Member... others) {
    for (Member other : others) {
      one.people().befriend(other.id()).join();
      other.people().befriend(one.id()).join();
    }
  }

  private Member join(String name, String about) throws IOException {
    Seat seat = seat();
    seat.join(visitor().invite(""), profile(name, about), DEVICE, false);
    return seat.member();
  }

  private static Profile profile(String name, String about) {
    return new Profile(name + " (sample)", "", about, "");
  }

  private Seat seat() {
    Seat seat =
        new Seat(
            folder.resolve("account-" + seats.size()), Uplink.of(nodes.get(seats.size() % NODES)));
    seats.add(seat);
    return seat;
  }

  @Override
  public void close() throws IOException {
    seats.forEach(Seat::close);
    nodes.forEach(Node::halt);
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
