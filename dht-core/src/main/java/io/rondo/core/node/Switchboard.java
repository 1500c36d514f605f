package io.rondo.core.node;

import static java.util.Objects.requireNonNull;

import io.rondo.core.ByteStream;
import io.rondo.core.Registration;
import io.rondo.core.RequestHandler;
import io.rondo.core.StreamHandler;
import io.rondo.core.Topic;
import io.rondo.core.error.OverloadedException;
import io.rondo.core.identity.NodeId;
import io.rondo.core.overlay.Attachment;
import io.rondo.core.overlay.Links;
import io.rondo.core.overlay.Requests;
import io.rondo.core.overlay.Topics;
import io.rondo.core.store.Offload;
import io.rondo.core.transport.Protocol;
import io.rondo.core.transport.internal.Names;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts behind a node's requests, streams and topics, and the user's way to them. */
final class Switchboard {
  private static final Logger log = LoggerFactory.getLogger(Switchboard.class);
  private static final int MAX_STREAM_HANDLERS = 2048;

  final Requests requests;
  final Links links;
  final Attachment attachment;
  private final Host host;
  private final Calls calls;
  private final Duration timeout;

  private final Topics topics;
  private final AtomicInteger streamHandlers = new AtomicInteger();

  Switchboard(Participant node, Reception reception) {
    host = node.host;
    calls = node.calls;
    timeout = node.timeout;
    Offload offload = node.host.offload();
    links =
        new Links(
            node.transport, node.lookups, reception.securer(), node.host.sockets().allocator());
    links.serve(reception::serve);
    attachment = new Attachment(node.transport, node.lookups);
    requests = new Requests(links, offload);
    requests.answerFor(node.owners);
    topics = new Topics(links, node.owners, offload, timeout);
  }

  <Q, R> Registration handle(Protocol<Q, R> protocol, RequestHandler<Q, R> handler) {
    return reachable(requests.handle(protocol.name(), Payloads.serving(protocol, handler)));
  }

  <Q, R> CompletableFuture<R> request(
      NodeId to, Protocol<Q, R> protocol, Q request, Duration limit) {
    requireNonNull(to, "to");
    return Payloads.request(
        calls, protocol, request, limit, body -> requests.ask(to, protocol.name(), body, limit));
  }

  Registration accept(String protocol, StreamHandler handler) {
    Names.check("a protocol", protocol);
    requireNonNull(handler, "handler");
    return reachable(
        links.streams().listen(protocol, pipe -> serve(handler, new OpenStream(calls, pipe))));
  }

  /** Among the callbacks, a handler that blocks would hold up the very reads that it waits for. */
  private void serve(StreamHandler handler, ByteStream stream) {
    if (streamHandlers.get() >= MAX_STREAM_HANDLERS) {
      throw new OverloadedException(host.self() + " has too many streams in hand");
    }
    streamHandlers.incrementAndGet();
    host.spawn(
        () -> {
          try {
            handler.accept(stream);
          } catch (Exception | Error e) {
            log.debug("The handler of a stream threw", e);
            stream.reset("its handler threw " + e);
          } finally {
            streamHandlers.decrementAndGet();
          }
        });
  }

  /** A client attaches only once it has something to offer, so a short command never does. */
  private Registration reachable(Runnable withdraw) {
    calls.post(attachment::start);
    return withdraw::run;
  }

  CompletableFuture<ByteStream> open(NodeId to, String protocol) {
    requireNonNull(to, "to");
    Names.check("a protocol", protocol);
    return calls.run(
        () -> links.streams().open(to, protocol, timeout), pipe -> new OpenStream(calls, pipe));
  }

  <M> Topic<M> topic(String name, Class<M> type) {
    Names.check("a topic", name);
    return new OpenTopic<>(calls, topics, name, requireNonNull(type, "type"));
  }

  void stop() {
    attachment.stop();
    topics.stop();
    links.close();
  }
}
