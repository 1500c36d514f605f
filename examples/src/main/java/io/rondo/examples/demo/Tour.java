package io.rondo.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpServer;
import io.rondo.bloom.Document;
import io.rondo.bloom.Hit;
import io.rondo.bloom.Query;
import io.rondo.bloom.SearchIndex;
import io.rondo.core.Group;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.identity.Secret;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.pki.CaBuilder;
import io.rondo.pki.CertificateAuthority;
import io.rondo.pki.Publisher;
import io.rondo.pki.Repository;
import io.rondo.pki.Request;
import io.rondo.pki.Verdict;
import io.rondo.pki.Verifier;
import io.rondo.proxy.Gateway;
import io.rondo.proxy.LocalProxy;
import io.rondo.proxy.Relay;
import io.rondo.sns.Audience;
import io.rondo.sns.Draft;
import io.rondo.sns.Governance;
import io.rondo.sns.Member;
import io.rondo.sns.Post;
import io.rondo.sns.PostId;
import io.rondo.sns.Profile;
import io.rondo.sns.Sns;
import io.rondo.vdb.Database;
import io.rondo.vdb.Databases;
import io.rondo.vdb.Hosting;
import io.rondo.vdb.Result;
import io.rondo.vdb.Session;
import io.rondo.vpn.FramePort;
import io.rondo.vpn.Lan;
import io.rondo.vpn.LanSpec;
import io.rondo.vpn.Vpn;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CRLReason;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One small use of each module, all on one ring, and each with its result checked. */
@SuppressWarnings("try") // Services work for as long as they are open.
final class Tour {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final short EXPERIMENTAL_ETHER_TYPE = (short) 0x88b5;

  private final List<Node> members;
  private final Supplier<Node> clients;
  private final Terminal story;
  private final Path scratch;

  private Tour(List<Node> members, Supplier<Node> clients, Terminal story, Path scratch) {
    this.members = members;
    this.clients = clients;
    this.story = story;
    this.scratch = scratch;
  }

  /** Gives a member the rules that the tour needs. */
  static Node.Builder prepare(Node.Builder member) {
    return Repository.serve(member).rule(SearchIndex.rule());
  }

  /**
   * @param clients starts a client whose one seed is the first member
   */
  static void take(List<Node> members, Supplier<Node> clients, Terminal story) throws IOException {
    Path scratch = Files.createTempDirectory("rondo-demo");
    Tour tour = new Tour(members, clients, story, scratch);
    try (Node one = clients.get();
        Node other = clients.get()) {
      tour.tokenGroup();
      tour.agreement(one, other);
      tour.certificates(one, other);
      tour.search(one, other);
      tour.sql(one);
      tour.socialNetwork(one, other);
      tour.vpn(one, other);
      tour.proxy();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(Exit.COULD_NOT_ASK, "the demo was interrupted").causedBy(e);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void tokenGroup() {
    List<Group<String>> chats = members.stream().map(m -> m.group("chat", String.class)).toList();
    List<CompletableFuture<List<String>>> orders = new ArrayList<>();
    for (Group<String> chat : chats) {
      List<String> heard = new CopyOnWriteArrayList<>();
      CompletableFuture<List<String>> order = new CompletableFuture<>();
      orders.add(order.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS));
      chat.join(
              (sender, text) -> {
                heard.add(text);
                if (heard.size() == chats.size()) {
                  order.complete(heard);
                }
              })
          .join();
    }
    chats.forEach(chat -> chat.awaitMembers(chats.size(), PATIENCE).join());
    IntStream.range(0, chats.size())
        .mapToObj(i -> chats.get(i).send(Character.toString('A' + i)))
        .toList()
        .forEach(CompletableFuture::join);
    List<List<String>> distinct = orders.stream().map(CompletableFuture::join).distinct().toList();
    show(
        "Token ring",
        distinct.size() == 1,
        "%d members spoke at once, and all heard %s".formatted(chats.size(), distinct.get(0)));
  }

  private void agreement(Node one, Node other) {
    List<Boolean> won =
        List.of(one, other).stream()
            .map(
                node ->
                    node.agreements()
                        .atomics("jobs")
                        .thenCompose(
                            jobs -> jobs.compareAndSet("owner", null, node.id().toString())))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    show(
        "Agreement", won.get(0) ^ won.get(1), "two clients raced for one job, and just one got it");
  }

  private void certificates(Node issuer, Node checker) {
    CertificateAuthority ca = CertificateAuthority.at(scratch.resolve("ca")).createRoot("Demo CA");
    X509Certificate web = ca.issue(Request.of("web", CaBuilder.newKeys().getPublic()));
    Publisher publisher = new Publisher(ca, Repository.on(issuer));
    publisher.publishDue().join();
    Verdict.Status before = verify(web, ca, checker);
    publisher.publishCrlsOf(ca.revoke("web", CRLReason.KEY_COMPROMISE)).join();
    Verdict.Status after = verify(web, ca, checker);
    show(
        "PKI",
        before == Verdict.Status.GOOD && after == Verdict.Status.REVOKED,
        "a certificate was %s, and once its CA had withdrawn it, %s".formatted(before, after));
  }

  private static Verdict.Status verify(X509Certificate leaf, CertificateAuthority ca, Node node) {
    try (Verifier verifier = Verifier.trusting(List.of(ca.root())).build()) {
      return verifier.follow(Repository.on(node)).verify(leaf).join().status();
    }
  }

  private void search(Node publisher, Node reader) {
    List<Document> books = List.of(new Document("1", "Compilers"), new Document("2", "Networks"));
    SearchIndex.open(publisher, "books").addAll(publisher.identity(), books).join();
    List<Hit> hits = SearchIndex.open(reader, "books").find(Query.of("mpil")).join().items();
    List<String> found = hits.stream().map(Hit::text).toList();
    show("Search", found.equals(List.of("Compilers")), "'mpil' found " + found);
  }

  private void sql(Node client) {
    List<Registration> hosts =
        members.stream().map(member -> Databases.host(member, Hosting.inMemory())).toList();
    try (Database db = Databases.create(client, "demo", 2);
        Session sql = db.session()) {
      sql.execute("CREATE TABLE numbers(n INT PRIMARY KEY)").close();
      sql.execute("INSERT INTO numbers SELECT * FROM SYSTEM_RANGE(1, 100)").close();
      try (Result rows = sql.execute("SELECT SUM(n) FROM numbers")) {
        Object sum = rows.next() ? rows.get(0) : null;
        show(
            "SQL",
            Long.valueOf(5050).equals(sum),
            "the numbers to 100, in %d ranges, sum to %s"
                .formatted(db.ranges("numbers").size(), sum));
      }
    } finally {
      hosts.forEach(Registration::close);
    }
  }

  private void socialNetwork(Node one, Node other) {
    try (Member author =
            Sns.on(one, scratch.resolve("author"))
                .found("Demo club", Governance.OPERATOR, Profile.named("Author"))
                .join()
                .member();
        Member reader =
            Sns.on(other, scratch.resolve("reader"))
                .join(author.club().invite("").join(), Profile.named("Reader"))
                .join()
                .member()) {
      reader.people().befriend(author.id()).join();
      author.people().befriend(reader.id()).join();
      PostId id = author.posts().publish(Draft.of(Audience.friends(), "Tea at 3")).join().id();
      Optional<String> read = reader.posts().get(id).join().map(Post::text);
      show(
          "Social",
          read.equals(Optional.of("Tea at 3")),
          "an invited friend decrypted the post '%s'".formatted(read.orElse("")));
    }
  }

  private void vpn(Node one, Node other) throws InterruptedException {
    Vpn.hub(members.get(0)).join();
    LanSpec office = LanSpec.withSecret("office", Secret.generate());
    FramePort here = new FramePort();
    FramePort there = new FramePort();
    try (Lan from = Vpn.on(one).join().join(office, here).join();
        Lan to = Vpn.on(other).join().join(office, there).join()) {
      from.ready().join();
      to.ready().join();
      byte[] frame =
          ByteBuffer.allocate(60)
              .put(to.mac().toBytes())
              .put(from.mac().toBytes())
              .putShort(EXPERIMENTAL_ETHER_TYPE)
              .array();
      // Like any Ethernet it may drop a frame, as it does while the peers are still meeting.
      Duration retry = Duration.ofMillis(100);
      boolean arrived = false;
      for (long tries = PATIENCE.dividedBy(retry); tries > 0 && !arrived; tries--) {
        here.send(frame);
        arrived = there.poll(retry).filter(got -> Arrays.equals(got, frame)).isPresent();
      }
      show("VPN", arrived, "an Ethernet frame went from %s to %s".formatted(from.mac(), to.mac()));
    }
  }

  private void proxy() throws IOException {
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
    site.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("Hello".getBytes(UTF_8));
          exchange.close();
        });
    site.start();
    int port = site.getAddress().getPort();
    List<Relay> relays = members.stream().map(Relay::start).toList();
    try (Gateway gateway =
            Gateway.builder(members.get(members.size() - 1))
                .allow("127.0.0.1/32:" + port)
                .onlyAllowed()
                .start();
        Node user = clients.get()) {
      relays.forEach(relay -> relay.ready().join());
      gateway.ready().join();
      try (LocalProxy local =
          LocalProxy.builder(user).http("127.0.0.1:0").socks("127.0.0.1:0").start()) {
        local.ready().join();
        try (InputStream page =
            URI.create("http://127.0.0.1:" + port)
                .toURL()
                .openConnection(new Proxy(Proxy.Type.HTTP, local.httpAddress()))
                .getInputStream()) {
          String text = new String(page.readAllBytes(), UTF_8);
          show(
              "Proxy",
              text.equals("Hello"),
              "a local page said '%s' through two relays and a gateway".formatted(text));
        }
      }
    } finally {
      relays.forEach(Relay::close);
      site.stop(0);
    }
  }

  private void show(String module, boolean asExpected, String outcome) {
    if (!asExpected) {
      throw new Failure(Exit.NO, "the demo failed: %s did not do this: %s", module, outcome);
    }
    story.print("  %-12s%s.", module + ":", outcome);
  }
}
