package io.rondo.core.store;

import io.rondo.core.transport.Peer;

/** Subscribes a watch at every replica, and ends once a majority has taken it. */
final class Enrolment extends Operation {

  /** Learns of each replica that has taken a subscription, even after the operation has ended. */
  interface Listener {
    void onEnrolled(Peer replica, long id, View view);
  }

  private final Selection selection;
  private final long id;
  private final Listener listener;

  Enrolment(
      Operations operations, Selection selection, long id, Listener listener, Outcome outcome) {
    super(operations, selection.span().first(), selection.prefix().length, outcome);
    this.selection = selection;
    this.id = id;
    this.listener = listener;
  }

  @Override
  void attempt(Route route) {
    new Round(route) {
      @Override
      void send(Peer replica) {
        var unused =
            operations
                .transport
                .request(
                    replica,
                    Subscribers.SUBSCRIBE,
                    new Subscribers.Subscribe(id, route.view.id(), selection))
                .whenComplete(
                    (accepted, failure) -> {
                      if (failure != null) {
                        fail(operations.transport.asRoutine(failure));
                      } else if (accepted) {
                        listener.onEnrolled(replica, id, route.view);
                        succeed(Access.Answer.of(Access.Verdict.AGREED));
                      } else {
                        succeed(Access.Answer.of(Access.Verdict.NOT_IN_VIEW));
                      }
                    });
      }

      @Override
      void count(Access.Answer answer) {}

      @Override
      void onQuorum() {
        finish(null, null);
      }
    }.askAll();
  }

  @Override
  boolean mayHaveTakenEffect() {
    return false;
  }
}
