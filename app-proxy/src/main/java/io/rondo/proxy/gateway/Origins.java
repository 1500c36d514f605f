package io.rondo.proxy.gateway;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.netty.channel.Channel;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.Deferred;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.http.Tunnel;
import java.util.List;

/**
 * A gateway's connections to origins. One that has carried anything personal is reused only by the
 * same circuit, as some sites tie a login to the connection.
 */
public final class Origins implements Service {

  private static final Object ANYONE = new Object();

  private final Dialler dialler;
  private final ListMultimap<Key, OriginConnection> idle = ArrayListMultimap.create();

  record Key(String host, int port, Object user) {}

  /** Creates an empty pool. */
  public Origins(Dialler dialler) {
    this.dialler = dialler;
  }

  @Override
  public End open(Request request, Caller caller) {
    return open(request, caller, ANYONE);
  }

  End open(Request request, Caller caller, Object user) {
    Key key = new Key(request.target().host(), request.target().port(), user);
    Deferred origin = new Deferred(caller);
    Runnable afresh =
        () ->
            dialler.reactor.when(
                dialler.dial(request.target()),
                socket -> use(socket, key, request, caller, origin),
                failure -> origin.fail(Refusal.of(failure, 502)));
    List<OriginConnection> waiting = idle.get(key);
    // The origin may be closing an idle connection just now, and only a read can be sent twice.
    if (request.isRead() && !waiting.isEmpty()) {
      origin.attach(waiting.remove(waiting.size() - 1).send(request, caller, afresh));
    } else {
      // The new connection takes an idle one's place, or every write would add to the pool.
      if (!waiting.isEmpty() && request.kind() != Request.Kind.TUNNEL) {
        waiting.get(0).hangUp();
      }
      afresh.run();
    }
    return origin;
  }

  private void use(Channel socket, Key key, Request request, Caller caller, Deferred origin) {
    if (origin.isOver()) {
      var unused = socket.close();
    } else if (request.kind() == Request.Kind.TUNNEL) {
      Tunnel tunnel = new Tunnel(socket, caller);
      socket.pipeline().addLast(tunnel);
      origin.attach(tunnel);
      caller.head(new Response(200, Fields.empty()));
    } else {
      origin.attach(
          OriginConnection.on(socket, this, key, dialler.patience).send(request, caller, null));
    }
  }

  /** Keeps a connection for the next request, and says whether there was room. */
  boolean keep(Key key, OriginConnection connection) {
    return idle.size() < dialler.maxConnections / 4 && idle.put(key, connection);
  }

  void forget(Key key, OriginConnection connection) {
    idle.remove(key, connection);
  }
}
