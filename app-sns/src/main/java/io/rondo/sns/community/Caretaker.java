package io.rondo.sns.community;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.rondo.core.Registration;
import io.rondo.core.async.Futures;
import io.rondo.sns.AccountId;
import io.rondo.sns.Event;
import io.rondo.sns.PostId;
import io.rondo.sns.member.Foundation;
import io.rondo.sns.record.Batches;
import io.rondo.sns.record.Tasks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Does what needs no decision while a device is online: keeps an administrator's lists and keys
 * current, takes an office that was offered, and follows a change of administrator.
 */
final class Caretaker implements Registration {
  private final Foundation foundation;
  private final Applications applications;
  private final Rosters rosters;
  private final Administration administration;
  private final Batches<Name, Name, Void> rounds = new Batches<>((name, all) -> tend(name));
  private final Map<Name, CompletableFuture<Registration>> doors = new HashMap<>();

  private volatile Map<Name, Application> own = Map.of();
  private volatile boolean closed;

  Caretaker(
      Foundation foundation,
      Applications applications,
      Rosters rosters,
      Administration administration) {
    this.foundation = foundation;
    this.applications = applications;
    this.rosters = rosters;
    this.administration = administration;
  }

  CompletableFuture<Void> start() {
    foundation.onClose(this);
    foundation.onClose(
        foundation
            .events()
            .watch(
                event -> {
                  // It may be an expulsion or the loss of a device, and either calls for a new key.
                  if (event instanceof Event.PersonChanged) {
                    own.keySet().stream().filter(this::administers).forEach(this::visit);
                  }
                }));
    return applications.watchOwn(this::follow).thenAccept(foundation::onClose);
  }

  private boolean administers(Name name) {
    Application application = own.get(name);
    return application != null && application.administrator().equals(foundation.me());
  }

  private boolean concernsUs(Name name, PostId notice) {
    Application application = own.get(name);
    return administers(name)
        || notice.author().equals(foundation.me())
        || (application != null
            && notice.equals(Administration.replaced(application.administrator())));
  }

  private synchronized void follow(Map<Name, Application> now) {
    own = closed ? Map.of() : now;
    for (Name gone : List.copyOf(Sets.difference(doors.keySet(), own.keySet()))) {
      Tasks.background(
          "ending a watch", requireNonNull(doors.remove(gone)).thenAccept(Registration::close));
    }
    for (Name name : List.copyOf(Sets.difference(own.keySet(), doors.keySet()))) {
      CompletableFuture<Registration> watch =
          foundation
              .notices()
              .watch(
                  name.door(),
                  notice -> {
                    if (concernsUs(name, notice)) {
                      visit(name);
                    }
                  });
      doors.put(name, watch);
      Tasks.background("watching " + name, watch.whenComplete((ready, failure) -> visit(name)));
    }
  }

  private void visit(Name name) {
    if (!closed) {
      Tasks.background("tending " + name, rounds.submit(name, name));
    }
  }

  private CompletableFuture<Void> tend(Name name) {
    Application application = own.get(name);
    return rosters
        .find(name)
        .thenCompose(
            found ->
                application != null && found.filter(Roster::applied).isPresent()
                    ? tend(found.orElseThrow(), application)
                    : Futures.done());
  }

  private CompletableFuture<Void> tend(Roster roster, Application application) {
    Name name = roster.name();
    AccountId me = foundation.me();
    AccountId administrator = roster.administrator().id();
    if (me.equals(roster.charter().successor())) {
      return administration
          .takeOver(name, administrator)
          .thenCompose(taken -> applications.follow(application, me))
          .thenCompose(noted -> administration.settle(name));
    }
    CompletableFuture<Void> duties = Futures.done();
    if (administrator.equals(me)) {
      duties = administration.settle(name).thenCompose(settled -> administration.claim(name));
    } else if (application.administrator().equals(me)) {
      duties = administration.retire(name);
    }
    return administrator.equals(application.administrator())
        ? duties
        : duties.thenCompose(done -> applications.follow(application, administrator));
  }

  @Override
  public void close() {
    closed = true;
    follow(Map.of());
  }
}
