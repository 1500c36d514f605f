package io.rondo.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import com.google.common.io.Resources;
import com.sun.net.httpserver.HttpServer;
import io.rondo.examples.Browser.Window;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Three people, each with a blank home and {@code rondo sns serve}, and nothing but a browser. */
class SnsBrowserTest {
  private static final String SCRIPT = "<img src=x onerror=ran=1><script>ran=1</script>";

  @TempDir Path folder;
  private final Closer closer = Closer.create();
  private Browser browser;
  private Window aiko;
  private Window ben;
  private Window chie;

  @AfterEach
  void stop() throws IOException {
    closer.close();
  }

  @Test
  void threePeopleUseAClub() throws IOException {
    browser = new Browser(folder.resolve("profile"));
    closer.register(browser::close);
    arrive();
    makeFriends();
    shareAPicture();
    formAClosedCommunity();
    editTheWikiAtOnce();
    sendAMessage();
    linkASecondDevice();
    keepTextAsText();
  }

  private Window startClient(String home) {
    User.Running client = new User(folder.resolve(home)).new Running("sns", "serve");
    closer.register(() -> assertThat(client.stop()).isZero());
    client.ready();
    // As a member who has bookmarked the file, and does not look at the terminal.
    return browser.open(folder.resolve(home).resolve("sns/open.html").toUri().toString());
  }

  private void arrive() {
    aiko = startClient("aiko").click("Found a new club").look("welcome");
    aiko.type("#found [name=club]", "Hill Walkers").type("#found [name=name]", "Aiko", Keys.ENTER);
    aiko.sees("Write this down").look("recovery").click("I have written it down").click("Continue");
    aiko.sees("holds only one copy").look("alone");

    ben = startClient("ben");
    ben.type("#join [name=invitation]", "rondo-sns-1.cut")
        .click("Join")
        .sees("not a whole invitation");
    join(ben, "Ben");
    chie = join(startClient("chie"), "Chie");
    aiko.finds("!document.body.innerText.includes('holds only')").look("invitation");
  }

  private Window join(Window guest, String name) {
    aiko.click("People").click("Members").click("Invite someone");
    guest.paste("#join [name=invitation]", (String) aiko.evaluate("secret.value"));
    guest.type("#join [name=name]", name, Keys.ENTER);
    return guest.click("I have written it down").click("Continue");
  }

  private void makeFriends() {
    ben.click("People");
    for (Window other : List.of(aiko, chie)) {
      other.click("People").click("Members").click("Ben").click("Add as a friend");
      ben.sees("Friend requests").look("requests").click("Accept");
    }
    chie.click("People").finds("document.querySelectorAll('.graph a').length == 3").look("friends");
    chie.click("Members").look("members");
  }

  private void shareAPicture() throws IOException {
    Path picture = folder.resolve("ridge.png");
    Files.write(picture, Resources.toByteArray(Rondo.class.getResource("sns/ridge.png")));
    ben.click("Home");
    aiko.click("Home").type("#composer textarea", "For friends only").click("Post");
    aiko.type("#composer textarea", "The **ridge** at dawn")
        .type("#composer [type=file]", picture.toString())
        .click("Friends of friends")
        .click("Post");
    ben.sees("The ridge at dawn").sees("For friends only").look("timeline");

    chie.click("Aiko").sees("The ridge at dawn");
    chie.finds("document.querySelector('.pictures img').naturalWidth == 1320").look("person");
    assertThat(chie.text()).doesNotContain("For friends only");
    assertThat(
            chie.evaluate("[...document.querySelectorAll('.chain bdi')].map(it => it.textContent)"))
        .isEqualTo(List.of("You", "Ben", "Aiko"));

    chie.click("Comment");
    aiko.visit(aiko.evaluate("document.querySelector('#feed footer a').href").toString());
    aiko.type("#comment textarea", "Half written");
    chie.type("#comment textarea", "きれい！", Keys.chord(Keys.CONTROL, Keys.ENTER));
    aiko.sees("きれい！").finds("comment.text.value == 'Half written'").look("post");
    aiko.click("Edit").look("edit").type("#editor [name=title]", "Sunrise", Keys.ENTER);
    ben.sees("Sunrise");
    chie.visit(chie.url()).sees("Sunrise");
  }

  private void formAClosedCommunity() {
    aiko.click("Communities").click("Start a community").look("new-community");
    aiko.type("#create [name=name]", "Committee").click("Create");
    aiko.type("#composer textarea", "The dues go up").click("Post");
    ben.click("Communities")
        .look("communities")
        .click("Committee")
        .click("Ask to join")
        .look("closed");
    assertThat(ben.text()).doesNotContain("The dues");
    aiko.sees("Requests to join").look("board").paste("#composer textarea", "A draft");
    aiko.press("Approve")
        .finds("!document.body.innerText.includes('Requests to join')")
        .finds("composer.text.value == 'A draft'");
    ben.sees("The dues go up");
    chie.click("Communities").click("Committee").sees("Only members can read");
    assertThat(chie.text()).doesNotContain("The dues");
    aiko.click("Members")
        .look("community-members")
        .click("Secrets")
        .click("Deposit a secret")
        .look("secrets");
  }

  private void editTheWikiAtOnce() {
    aiko.click("Wiki").type("#new [name=title]", "Kit").click("Create");
    aiko.type("#editor textarea", "Boots").click("Save").click("Edit");
    ben.click("Wiki").look("wiki").click("Kit").click("Edit");
    aiko.paste("#editor textarea", "Boots and a map").click("Save");
    ben.paste("#editor textarea", "Boots and tea").click("Save");
    aiko.sees("Boots and a map")
        .sees("Boots and tea")
        .look("conflict")
        .click("Merge")
        .look("merge");
    aiko.paste("#editor textarea", "Boots, a map and tea").click("Save");
    ben.sees("Boots, a map and tea");
    assertThat(ben.text()).doesNotContain("Boots and");
    ben.click("History")
        .finds("document.querySelectorAll('#history li').length == 4")
        .look("history");
  }

  private void sendAMessage() {
    aiko.click("Messages").click("Ben").type("#message textarea", "Bring the stove").click("Send");
    ben.finds("document.querySelector('#menu .count').textContent == '1'");
    ben.click("Messages")
        .look("messages")
        .click("Bring the stove")
        .type("#message textarea", "I will")
        .click("Send");
    aiko.sees("I will").look("conversation");
  }

  private void linkASecondDevice() {
    ben.click("Settings").click("Link a device");
    Window laptop = startClient("laptop");
    laptop.paste("#join [name=invitation]", (String) ben.evaluate("secret.value"));
    laptop.paste("#join [name=device]", "Laptop").click("Join");
    laptop.sees("is now linked").sees("For friends only");
    laptop
        .click("Messages")
        .sees("I will")
        .click("Communities")
        .click("Committee")
        .sees("The dues go up");
    ben.click("Settings").sees("Laptop").look("settings");
    laptop
        .click("Settings")
        .click("日本語")
        .sees("この端末")
        .look("settings-ja")
        .click("ホーム")
        .look("timeline-ja");
  }

  private void keepTextAsText() throws IOException {
    List<String> heard = new CopyOnWriteArrayList<>();
    HttpServer elsewhere =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    elsewhere.createContext(
        "/",
        exchange -> {
          heard.add(exchange.getRequestURI() + " " + exchange.getRequestHeaders().get("Cookie"));
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    elsewhere.start();
    closer.register(() -> elsewhere.stop(0));
    String other = "http://127.0.0.1:" + elsewhere.getAddress().getPort();

    Path drawing = Files.writeString(folder.resolve("drawing.svg"), "<svg onload='ran=1'/>");
    chie.click("Settings").paste("#profile [name=name]", SCRIPT).click("Save").click("Home");
    chie.paste("#composer [name=title]", SCRIPT)
        .paste("#composer textarea", SCRIPT + "\n\n![remote](" + other + "/remote.png)")
        .type("#composer [type=file]", drawing.toString())
        .click("Everyone")
        .click("Post");
    ben.click("People")
        .sees(SCRIPT)
        .finds("!window.ran")
        .click("Home")
        .sees("drawing.svg")
        .look("markup");
    assertThat(
            ben.evaluate(
                "!!window.ran || !!document.querySelector('main script, main img[src=x]')"))
        .isEqualTo(false);
    ben.type("body", "/")
        .type("#search", "onerror", Keys.ENTER)
        .sees("Results for")
        .sees("drawing.svg")
        .look("search");
    assertThat(heard).isEmpty();

    // A server of another local user hears no cookie, though it is on the same host.
    ben.visit(other + "/");
    assertThat(heard).isNotEmpty().allMatch(request -> request.endsWith(" null"));
  }
}
