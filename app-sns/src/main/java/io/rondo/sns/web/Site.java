package io.rondo.sns.web;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.Resources;
import com.google.common.primitives.Ints;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.rondo.sns.Conversation;
import io.rondo.sns.Member;
import io.rondo.sns.Messages;
import io.rondo.sns.Person;
import io.rondo.sns.Upload;
import io.rondo.sns.web.view.Page;
import io.rondo.sns.web.view.Words;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What all pages share: routing under the gate's root, rendering, redirects and errors. A page is a
 * GET that gives a {@link View}; an action is a POST that gives the page to go to.
 */
final class Site {
  private static final Logger LOG = LoggerFactory.getLogger(Site.class);
  private static final long MAX_FORM_BYTES = 512L << 20;
  private static final Duration RECOUNT = Duration.ofSeconds(3);
  private static final String CACHED = "private, max-age=86400";

  /** Marks a form that the page's script sent, which follows a redirect and shows errors itself. */
  private static final String FROM_SCRIPT = "Rondo-Script";

  private static final Map<String, String> ASSETS =
      Map.of(
          "style.css", "text/css",
          "client.js", "text/javascript",
          "logo.svg", "image/svg+xml",
          "icons.svg", "image/svg+xml");
  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(
          null, ContentType.Html, Page.class.getClassLoader(), Page.class.getPackageName());

  private final Router router;
  private final String root;
  private final Seat seat;
  private final Language language;
  private final Changes changes;
  private final Copies copies;
  private final Opening opening;
  private final Watches watches;
  private final Cache<String, View> passing =
      CacheBuilder.newBuilder().maximumSize(64).expireAfterWrite(Duration.ofHours(1)).build();

  private volatile @Nullable View urgent;

  /** Works out an answer, off the event loop. */
  interface Answer<T> {
    T to(Visit visit) throws IOException;
  }

  /** Sends an answer itself. */
  interface Sender {
    void answer(Visit visit) throws IOException;
  }

  Site(Vertx vertx, Router router, Gate gate, Seat seat, Language language, Path transfers) {
    this.router = router;
    this.root = gate.root();
    this.seat = seat;
    this.language = language;
    opening = new Opening(seat);
    changes = new Changes(vertx);
    copies = new Copies(seat, changes::announce);
    watches = new Watches(changes::announce);
    seat.onChange(changes::announce);
    vertx.setPeriodic(0, RECOUNT.toMillis(), timer -> copies.count());

    gate.guard(router);
    router
        .post()
        .handler(
            BodyHandler.create(transfers.toString())
                .setBodyLimit(MAX_FORM_BYTES)
                .setDeleteUploadedFilesOnEnd(true));
    router.route().failureHandler(this::fail);
    router.route().last().handler(context -> context.fail(404));
    router.get(root + "changes").handler(changes::follow);
    ASSETS.forEach(this::asset);
    page("passing/:id", visit -> shown("passing/" + visit.text("id")));
  }

  static <T> T found(Optional<T> thing) {
    return thing.orElseThrow(() -> new Complaint(404, "error.404"));
  }

  Watches watches() {
    return watches;
  }

  /** Returns the address of a page that only an action can make, such as one with a secret. */
  String show(View view) {
    String id = Gate.token();
    passing.put("passing/" + id, view);
    return "passing/" + id;
  }

  /** Returns the page that {@link #show} made at {@code address}. */
  View shown(String address) {
    return found(Optional.ofNullable(passing.getIfPresent(address)));
  }

  /** Shows {@code view} in place of every page, so that a closed window does not lose it. */
  void insistOn(View view) {
    urgent = view;
  }

  /** Drops the pages that {@link #show} and {@link #insistOn} were given. */
  void forgetShown() {
    urgent = null;
    passing.invalidateAll();
  }

  /** Adds a page of an open account. */
  void page(String path, Answer<View> answer) {
    get(
        path,
        visit -> {
          if (!seat.isTaken()) {
            redirect(visit.context(), "welcome");
            return;
          }
          opening.await();
          long before = changes.count();
          View first = urgent;
          if (first != null) {
            render(visit.context(), first, before, Optional.empty());
          } else {
            render(visit.context(), answer.to(visit), before, Optional.of(frame(visit.member())));
          }
        });
  }

  /** Adds the page of an empty seat. */
  void entrance(String path, View view) {
    get(
        path,
        visit -> {
          if (seat.isTaken()) {
            redirect(visit.context(), "");
          } else {
            render(visit.context(), view, changes.count(), Optional.empty());
          }
        });
  }

  void action(String path, Answer<String> answer) {
    block(
        router.post(root + path),
        visit -> {
          String next = answer.to(visit);
          changes.announce();
          redirect(visit.context(), next);
        });
  }

  /** Adds a member's file, which never changes under one address. */
  void file(String path, Answer<Optional<Upload>> answer) {
    get(
        path,
        visit -> {
          Upload file = found(answer.to(visit));
          Downloads.send(visit.context().response().putHeader("Cache-Control", CACHED), file);
        });
  }

  void get(String path, Sender sender) {
    block(router.get(root + path), sender);
  }

  private void asset(String name, String type) {
    get(
        "assets/" + name,
        visit ->
            visit
                .context()
                .response()
                .putHeader("Content-Type", type + "; charset=utf-8")
                .putHeader("Cache-Control", CACHED)
                .end(Buffer.buffer(Resources.toByteArray(Site.class.getResource(name)))));
  }

  private void block(Route route, Sender sender) {
    route.blockingHandler(
        context -> {
          try {
            sender.answer(new Visit(context, seat));
          } catch (IOException e) {
            context.fail(e);
          }
        },
        false);
  }

  private Page.Frame frame(Member member) {
    if (copies.holders().count() < 0) {
      copies.count();
    }
    watches.keep(
        member, Messages.class, listener -> member.messages().watch(other -> listener.run()));
    var conversations = member.messages().conversations();
    var requests = member.people().requests();
    Person me = found(member.people().get(member.id()).join());
    int unread = conversations.join().stream().mapToInt(Conversation::unread).sum();
    return new Page.Frame(
        me, member.club().name(), requests.join().size(), unread, copies.holders());
  }

  private void redirect(RoutingContext context, String next) {
    context
        .response()
        .setStatusCode(context.request().getHeader(FROM_SCRIPT) == null ? 303 : 204)
        .putHeader("Location", root + next)
        .end();
  }

  private void render(RoutingContext context, View view, long changes, Optional<Page.Frame> frame) {
    Words words = language.of(context);
    Optional<String> done =
        context.queryParam("done").stream()
            .map(what -> "done." + what)
            .filter(words::has)
            .map(key -> words.say(key, count(context)))
            .findFirst();
    String uri = context.request().uri();
    String here = uri.startsWith(root) ? uri.substring(root.length()) : "";
    Map<String, Object> parameters = new HashMap<>(view.parameters());
    parameters.put("page", new Page(words, root, here, changes, done, frame));
    StringOutput html = new StringOutput();
    TEMPLATES.render(view.template() + ".jte", parameters, html);
    context.response().putHeader("Content-Type", "text/html; charset=utf-8").end(html.toString());
  }

  private static int count(RoutingContext context) {
    return context.queryParam("count").stream()
        .map(Ints::tryParse)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(0);
  }

  private void fail(RoutingContext context) {
    HttpServerResponse response = context.response();
    Trouble trouble = Trouble.of(context.statusCode(), context.failure(), language.of(context));
    if (trouble.status() == 500) {
      LOG.debug("A request failed", context.failure());
    }
    if (response.headWritten() || response.closed()) {
      return;
    }
    response.setStatusCode(trouble.status());
    // A page names the root, which is not for those whom the gate has turned away.
    if (!Gate.hasAdmitted(context) || context.request().getHeader(FROM_SCRIPT) != null) {
      response.putHeader("Content-Type", "text/plain; charset=utf-8").end(trouble.text());
      return;
    }
    boolean retry =
        trouble.status() == Trouble.UNAVAILABLE
            && context.request().method().equals(HttpMethod.GET);
    if (retry) {
      response.putHeader("Refresh", Long.toString(RECOUNT.toSeconds()));
    }
    render(
        context,
        new View(
            "trouble",
            Map.of("text", trouble.text(), "retry", retry, "shutOut", trouble.shutOut())),
        changes.count(),
        Optional.empty());
  }
}
