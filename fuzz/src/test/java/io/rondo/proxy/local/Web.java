package io.rondo.proxy.local;

import static io.rondo.fuzz.Inputs.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.rondo.fuzz.Duplex;
import io.rondo.proxy.circuit.CellsFuzz;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Service;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;

/** All that lies beyond the local end. It says 200 to everything, and writes down what it got. */
final class Web implements Service {
  private final Deque<Runnable> answers = new ArrayDeque<>();
  private final StringBuilder heard = new StringBuilder();

  private Web() {}

  /** Returns what gets through when a browser sends {@code pieces}. */
  static String hear(List<byte[]> pieces, BiConsumer<Duplex, Service> server) {
    Web web = new Web();
    Duplex socket = new Duplex();
    server.accept(socket, web);
    for (byte[] piece : pieces) {
      socket.deliver(piece);
      while (!web.answers.isEmpty()) {
        web.answers.remove().run();
      }
    }
    socket.hangUp();
    return web.heard.toString();
  }

  @Override
  public End open(Request request, Caller caller) {
    // Netty would catch whatever was thrown here.
    answers.add(() -> CellsFuzz.checkCrosses(request));
    heard.append(
        "%s %s %s\n".formatted(request.method(), request.target(), request.headers().entries()));
    Runnable answer =
        () -> {
          Response response = new Response(200, Fields.empty());
          caller.head(response);
          if (!request.isSwitchedBy(response)) {
            caller.end();
          }
        };
    if (request.kind() != Request.Kind.BODY) {
      answers.add(answer);
    }
    long start = heard.length();
    return new End() {
      @Override
      public void data(ByteBuf bytes) {
        heard.append(bytes.toString(ISO_8859_1));
        bytes.release();
      }

      @Override
      public void end() {
        long got = heard.length() - start;
        long announced = Fields.length(request.headers());
        answers.add(() -> check(announced < 0 || announced == got, "a body is as announced"));
        answers.add(answer);
      }
    };
  }
}
