package io.rondo.core.node;

import io.rondo.core.Registration;
import io.rondo.core.Topic;
import io.rondo.core.error.UnreadableValueException;
import io.rondo.core.overlay.Topics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A topic, as the user's threads see it. */
record OpenTopic<M>(Calls calls, Topics topics, String name, Class<M> type) implements Topic<M> {
  private static final Logger log = LoggerFactory.getLogger(OpenTopic.class);

  @Override
  public CompletableFuture<Void> publish(M message) {
    return calls.compose(
        () -> {
          byte[] body = Payloads.encode(type, message, "message", MAX_MESSAGE_BYTES);
          return calls.perform(() -> calls.lingerFor(topics.publish(name, body)));
        });
  }

  @Override
  public CompletableFuture<Registration> subscribe(Consumer<Message<M>> listener) {
    Audience<Message<M>> audience = new Audience<>(calls, listener);
    AtomicBoolean skipped = new AtomicBoolean();
    Topics.Listener decoder =
        (post, afterGap) -> {
          try {
            M value = Payloads.decode(type, post.body(), "a message");
            audience.tell(
                new Message<>(post.publisher(), value, skipped.getAndSet(false) || afterGap));
          } catch (UnreadableValueException e) {
            skipped.set(true);
            log.warn("Skipping a message to '{}': {}", name, e.getMessage());
          }
        };
    return calls.run(() -> topics.subscribe(name, decoder), audience::until);
  }

  @Override
  public String toString() {
    return "Topic[" + name + "]";
  }
}
