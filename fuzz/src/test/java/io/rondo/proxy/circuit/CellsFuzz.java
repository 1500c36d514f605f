package io.rondo.proxy.circuit;

import static io.rondo.fuzz.Inputs.check;
import static io.rondo.fuzz.Inputs.checkSame;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.rondo.core.identity.NodeId;
import io.rondo.fuzz.Duplex;
import io.rondo.fuzz.Inputs;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A circuit's frames, at a gateway or at a requester. No head has a line break in it, no body is
 * longer than announced, and all memory is given back.
 */
public final class CellsFuzz implements io.rondo.fuzz.Target {
  private static final NodeId NEIGHBOUR = Inputs.identity(1).id();
  private static final io.rondo.proxy.http.Target SITE =
      io.rondo.proxy.http.Target.ofUrl("http://example.org/");

  /** Netty would catch whatever was thrown in a handler. */
  private final List<Runnable> checks = new ArrayList<>();

  /** A request that the gateway refused to read would cost the user the whole circuit. */
  public static void checkCrosses(Request request) {
    ByteBuf out = Unpooled.buffer();
    Heads.write(out, request);
    Request read = Heads.readRequest(out);
    checkSame(request.with(read.headers()), read);
    checkSame(request.headers().entries().toString(), read.headers().entries().toString());
    checkOneLine(read.method() + " " + read.target(), read.headers());
  }

  private static void checkOneLine(String start, HttpHeaders headers) {
    check(
        CharMatcher.anyOf("\r\n\0").matchesNoneOf(start + headers.entries()),
        "a head adds no line");
  }

  private static List<Request> requests() {
    return List.of(
        new Request(HttpMethod.GET, SITE, Fields.empty().add("Accept", "*/*"), Request.Kind.BARE),
        new Request(
            HttpMethod.PUT, SITE, Fields.empty().add("Content-Length", 5), Request.Kind.BODY),
        new Request(HttpMethod.GET, SITE, Fields.empty(), Request.Kind.UPGRADE),
        Request.tunnel(io.rondo.proxy.http.Target.ofTunnel("example.org:443")));
  }

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    int lane = 0;
    for (Request request : requests()) {
      lane++;
      byte[] body =
          Inputs.of(
              frame(Mux.CREDIT, lane, out -> out.writeInt(9)),
              frame(Mux.DATA, lane, out -> out.writeZero(5)),
              frame(Mux.END, lane, out -> {}),
              frame(Mux.ABORT, lane, out -> Heads.writeText(out.writeShort(502), "why")));
      Response response =
          new Response(lane == 3 ? 101 : 200, Fields.empty().add("Content-Length", 5));
      seeds.add(Inputs.of(0, frame(Mux.REQUEST, lane, out -> Heads.write(out, request)), body));
      seeds.add(Inputs.of(1, frame(Mux.RESPONSE, lane, out -> Heads.write(out, response)), body));
    }
    return seeds;
  }

  private static byte[] frame(byte kind, int lane, Consumer<ByteBuf> payload) {
    ByteBuf out = Unpooled.buffer();
    payload.accept(out);
    return Inputs.of(
        (int) kind,
        Ints.toByteArray(lane),
        Ints.toByteArray(out.readableBytes()),
        ByteBufUtil.getBytes(out));
  }

  @Override
  public void accept(byte[] input) {
    checks.clear();
    Duplex circuit = new Duplex();
    Budget budget = new Budget(8 << 20);
    Budget.Account account = budget.admit(NEIGHBOUR);
    long idle = budget.used();
    if (Inputs.choice(input, 2) == 0) {
      Mux.serve(circuit, this::serve, account);
    } else {
      Mux mux = Mux.ask(circuit);
      requests().forEach(request -> mux.open(request, new Witness(request, -1)));
    }
    Inputs.pieces(Inputs.rest(input), 1 + Inputs.choice(input, 256)).forEach(circuit::deliver);
    circuit.hangUp();
    checks.forEach(Runnable::run);
    check(budget.used() == idle, "the budget is given back");
  }

  private End serve(Request request, Caller caller) {
    checks.add(() -> checkCrosses(request));
    caller.head(new Response(200, Fields.empty()));
    caller.end();
    return new Witness(request, request.isTunnel() ? -1 : Fields.length(request.headers()));
  }

  private final class Witness implements Caller {
    private final Request request;
    private long announced;
    private long got;

    Witness(Request request, long announced) {
      this.request = request;
      this.announced = announced;
    }

    @Override
    public void head(Response response) {
      checks.add(() -> checkOneLine(response.status().toString(), response.headers()));
      if (!response.isInterim() && !request.isSwitchedBy(response)) {
        announced = request.getsNoBodyWith(response) ? 0 : Fields.length(response.headers());
      }
    }

    @Override
    public void data(ByteBuf bytes) {
      got += bytes.readableBytes();
      bytes.release();
      checks.add(
          () -> check(announced < 0 || got <= announced, "a body is no longer than announced"));
    }

    @Override
    public void end() {
      checks.add(() -> check(announced < 0 || got == announced, "a body that ends is whole"));
    }
  }
}
