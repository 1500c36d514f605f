package io.rondo.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.identity.Identity;
import io.rondo.proxy.record.Ledger;
import io.rondo.proxy.record.Stamp;
import io.rondo.proxy.trustees.Charter;
import io.rondo.proxy.trustees.Desk;
import io.rondo.proxy.trustees.Report;
import io.rondo.proxy.wire.Wire;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrusteesTest {
  @TempDir Path folder;

  private static Ledger.Case caseOf(Report report) {
    return Wire.unarmour("report", report.toText(), Ledger.Case.class);
  }

  @Test
  void enoughTrusteesNameAWriterAndTheDeskBansOneWithoutAName() throws Exception {
    List<Identity> trustees = Stream.generate(Identity::generate).limit(3).toList();
    Path desk = folder.resolve("desk");
    Path ledger = folder.resolve("ledger");
    Charter charter =
        Desk.found(
            desk, trustees.stream().map(Identity::toPublic).toList(), 2, Duration.ofHours(1), 12);
    assertThat(Charter.parse("\uFEFF" + charter.toText().replace("\n", "\r\n"))).isEqualTo(charter);
    try (Town town = new Town()) {
      town.relays(2);
      town.gateway(it -> it.trustees(charter, ledger));
      town.desk(desk);
      Identity spammer = Identity.generate();
      LocalProxy spam =
          town.proxy(spammer, it -> it.trustees(charter).folder(folder.resolve("spam")));
      LocalProxy ann = town.proxy(it -> it.trustees(charter).folder(folder.resolve("ann")));
      LocalProxy cho = town.proxy(it -> it.trustees(charter).folder(folder.resolve("cho")));
      String inner = "POST /forum HTTP/1.1\r\nContent-Length: 0\r\n\r\n";
      LocalProxy unaware = town.proxy(it -> it);
      String url = town.site.page("/forum", Site.ok("", "posted"));
      String connect = "CONNECT " + town.site.authority() + " HTTP/1.1\r\n\r\n";

      assertThat(List.of(Line.post(spam, url), Line.post(spam, url)))
          .allMatch(it -> it.endsWith("posted"));
      assertThat(Line.post(spam, url)).startsWith("HTTP/1.1 429");
      assertThat(Line.get(unaware, url)).contains("rondo trustees accept " + charter.fingerprint());

      Callable<List<Report>> posts =
          () -> Report.search(ledger, "POST", Instant.MIN, Instant.MAX, 9);
      Town.await(() -> posts.call().size() == 2);
      Report report = Report.parse(posts.call().get(0).toText());
      assertThat(report.request()).isEqualTo("POST " + url);
      List<String> consents =
          trustees.stream().map(it -> report.consent(it, Instant.now())).toList();
      Report.Finding finding = report.unmask(consents.subList(1, 3));
      assertThat(finding.proved()).isTrue();
      assertThat(finding.path()).hasSize(3).startsWith(spammer.id());
      assertThatThrownBy(() -> report.unmask(List.of(consents.get(0), consents.get(0))))
          .hasMessageContaining("consent of 2 trustees, got 1");
      assertThatThrownBy(() -> posts.call().get(1).unmask(consents))
          .hasMessageContaining("another report");
      assertThatThrownBy(() -> report.consent(spammer, Instant.now()))
          .hasMessageContaining("not a trustee");
      assertThatThrownBy(
              () -> report.consent(trustees.get(0), Instant.now().plus(Duration.ofHours(2))))
          .hasMessageContaining("expired");

      assertThat(Line.get(ann, url)).endsWith("posted");
      Callable<List<Report>> reads =
          () -> Report.search(ledger, "GET", Instant.MIN, Instant.MAX, 9);
      Town.await(() -> !reads.call().isEmpty());
      Stamp own = caseOf(report).dossier().trail().get(0);
      Stamp anns = caseOf(reads.call().get(0)).dossier().trail().get(0);
      Stamp relabelled = new Stamp(anns.charter(), own.seal(), anns.expires(), anns.shares());
      for (List<Stamp> trail :
          List.of(List.of(own, anns), List.of(relabelled), Collections.nCopies(8, own))) {
        Ledger.Case padded =
            new Ledger.Case(new Ledger.Dossier(charter, own.seal(), trail), 0, "", "");
        assertThatThrownBy(
                () ->
                    Report.parse(Wire.armour("report", padded))
                        .consent(trustees.get(0), Instant.now()))
            .hasMessageContaining("altered");
      }

      assertThat(Desk.ban(desk, report)).isEqualTo(Desk.ban(desk, posts.call().get(1)));
      try (Line socks = Line.to(ann.socksAddress())) {
        socks.send(
            "\5\1\0\5\1\0\1\177\0\0\1"
                + (char) (town.site.port() >> 8)
                + (char) (town.site.port() & 255));
        assertThat(socks.read(12)).startsWith("\5\0\5\0");
        assertThat(socks.send(inner).response()).endsWith("posted");
        assertThat(socks.send(inner).response()).endsWith("posted");
        assertThat(socks.send(inner).response()).startsWith("HTTP/1.1 429");
      }
      try (Line sly = Line.to(cho.httpAddress())) {
        long visits = town.site.visits("/forum");
        assertThat(sly.send(connect).head()).startsWith("HTTP/1.1 200");
        assertThatThrownBy(() -> sly.send(" " + inner).response())
            .isInstanceOf(SocketException.class);
        assertThat(town.site.visits("/forum")).isEqualTo(visits);
      }
      Town.await(() -> Line.post(spam, url).contains("banned"));
      assertThat(Line.ask(spam, connect)).contains("banned");
      assertThat(Line.get(spam, url)).endsWith("posted");
      assertThat(Line.post(cho, url)).endsWith("posted");
      assertThat(Line.ask(cho, connect + inner)).startsWith("HTTP/1.1 200");
      LocalProxy again =
          town.keep(
              LocalProxy.builder(town.clients.get(1))
                  .trustees(charter)
                  .folder(folder.resolve("again"))
                  .start());
      assertThat(Line.post(again, url))
          .startsWith("HTTP/1.1 403")
          .contains("has had a pass already");
    }
  }
}
