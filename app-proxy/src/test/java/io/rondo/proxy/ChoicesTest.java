package io.rondo.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.HttpMethod;
import io.rondo.core.ByteStream;
import io.rondo.core.Membership;
import io.rondo.core.Node;
import io.rondo.core.Overlay;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.proxy.circuit.Mux;
import io.rondo.proxy.circuit.Rings;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Target;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.trustees.Desk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which nodes a request goes through, where they differ. */
class ChoicesTest {
  @TempDir static Path desk;
  private static Charter charter;
  @TempDir Path folder;

  @BeforeAll
  static void nameTrustees() throws IOException {
    List<PublicIdentity> trustees =
        List.of(Identity.generate().toPublic(), Identity.generate().toPublic());
    charter = Desk.found(desk, trustees, 2, Duration.ofHours(1), 3600);
  }

  private static void browse(Town town, LocalProxy proxy) throws Exception {
    proxy.ready().join();
    for (int i = 0; i < 24; i++) {
      assertThat(Line.get(proxy, town.site.page("/" + i, Site.ok("", "here")))).endsWith("here");
    }
  }

  @Test
  void whatOneGatewayRefusesGoesToTheNextAndAWriteWithANewTicket() throws Exception {
    try (Town town = new Town()) {
      town.relays(2);
      town.gateway(it -> it.trustees(charter, folder.resolve("open")).bytesASecond(50 << 20));
      for (String name : List.of("shut", "closed")) {
        town.gateway(
            it ->
                it.trustees(charter, folder.resolve(name))
                    .deny("127.0.0.1:*")
                    .deny("11.0.0.0/8:*"));
      }
      town.desk(desk);
      LocalProxy proxy = town.proxy(it -> it.trustees(charter).folder(folder.resolve("ann")));
      browse(town, proxy);

      String body = "0123456789".repeat(30_000);
      town.site.page("/echo", (head, line) -> line.send(Site.ok("", line.read(body.length()))));
      for (int i = 0; i < 12; i++) {
        String post = "POST http://11.1.1.%d/echo HTTP/1.1\r\nContent-Length: %d\r\n\r\n";
        assertThat(Line.ask(proxy, post.formatted(i, body.length()) + body).endsWith(body))
            .isTrue();
      }
      assertThat(town.site.visits("/echo")).isEqualTo(12);
    }
  }

  @Test
  void underTrusteesASiblingMakesNoSiteHearOfIt() throws Exception {
    try (Town town = new Town()) {
      town.gateway(it -> it.trustees(charter, folder.resolve("owner")));
      town.gateway(it -> it.trustees(charter, folder.resolve("sibling")));
      Node sibling = town.members.get(1);
      ByteStream stream = sibling.open(town.members.get(0).id(), Role.SIBLING.protocol()).join();
      Request read =
          new Request(
              HttpMethod.GET,
              Target.ofUrl(town.site.page("/", Site.ok("", "here"))),
              Fields.empty(),
              Request.Kind.BARE);
      CompletableFuture<Integer> status = new CompletableFuture<>();
      Caller caller =
          new Caller() {
            @Override
            public void head(Response response) {
              status.complete(response.code());
            }

            @Override
            public void abort(Refusal why) {
              status.complete(why.status());
            }
          };
      Reactor reactor = town.keep(new Reactor("sibling"));
      reactor
          .loop()
          .execute(
              () ->
                  reactor.when(
                      Mux.ask(reactor, stream),
                      mux -> mux.open(read, caller),
                      status::completeExceptionally));

      assertThat(status.join()).isEqualTo(504);
      assertThat(town.dialled).isEmpty();
    }
  }

  @Test
  void aHotUrlIsNotReadFromAGatewayWithOtherTrustees() throws Exception {
    try (Town town = new Town()) {
      town.relays(2);
      Gateway recording = town.gateway(it -> it.trustees(charter, folder.resolve("ledger")));
      NodeId owner = town.members.get(2).id();
      town.gateway(it -> it.hotAt(1));
      town.gateway(it -> it.hotAt(1));
      String path = "/0";
      try (Overlay ring = town.client(Identity.generate()).useOverlay(Rings.GATEWAYS).join()) {
        for (int i = 1; !ownerOf(ring, town.site.page(path, "")).equals(owner); i++) {
          path = "/" + i;
        }
      }
      String url = town.site.page(path, Site.ok("Cache-Control: max-age=600\r\n", "hot"));
      LocalProxy proxy = town.proxy(it -> it.cacheBytes(0));
      Town.await(
          () -> {
            assertThat(Line.get(proxy, url)).endsWith("hot");
            return town.gateways.stream().skip(1).allMatch(it -> it.cacheHits().join() > 0);
          });
      // The recording gateway would have kept what it fetched for a sibling.
      LocalProxy recorded = town.proxy(it -> it.trustees(charter).folder(folder.resolve("ann")));
      assertThat(Line.get(recorded, url)).endsWith("hot");
      assertThat(recording.cacheHits().join()).isZero();
    }
  }

  private static NodeId ownerOf(Overlay ring, String url) {
    return ring.lookup(Membership.positionOf(url)).join().owner().id();
  }
}
