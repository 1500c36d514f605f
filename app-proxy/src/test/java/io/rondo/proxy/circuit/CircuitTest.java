package io.rondo.proxy.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.ssl.SslHandler;
import io.rondo.core.identity.Identity;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.http.Service;
import io.rondo.proxy.http.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guards at each end of a circuit, on channels in memory. */
class CircuitTest {
  private final EmbeddedChannel near = new EmbeddedChannel();
  private final EmbeddedChannel far = new EmbeddedChannel();

  private void serve(Service service) {
    Mux.serve(far, service, Budget.unlimited());
  }

  private void exchange() {
    for (int turn = 0; turn < 6; turn++) {
      pass(near, far);
      pass(far, near);
    }
  }

  private static void pass(EmbeddedChannel from, EmbeddedChannel to) {
    from.runPendingTasks();
    for (Object bytes; (bytes = from.readOutbound()) != null && to.isOpen(); ) {
      to.writeInbound(bytes);
    }
  }

  @Test
  void aHopCannotPoseAsAnother() {
    Identity hop = Identity.generate();
    Layers.ofHop(hop).addTo(far);
    SslHandler layer = Layers.ofRequester().addTo(near);
    exchange();
    Layers.check(layer, hop.id());
    assertThatThrownBy(() -> Layers.check(layer, Identity.generate().id()))
        .hasMessageContaining("posed as");
    assertThat(layer.engine().getSession().getLocalCertificates()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"3,false", "4,true", "5,false"})
  void aBodyOfAnotherLengthThanAnnouncedNeverEndsAndClosesTheCircuit(int length, boolean sound) {
    AtomicInteger passed = new AtomicInteger();
    AtomicBoolean ended = new AtomicBoolean();
    serve(
        (request, caller) ->
            new End() {
              @Override
              public void data(ByteBuf bytes) {
                passed.addAndGet(bytes.readableBytes());
                bytes.release();
              }

              @Override
              public void end() {
                ended.set(true);
              }
            });
    HttpHeaders headers = Fields.empty().set("Content-Length", 4);
    End lane =
        Mux.ask(near)
            .open(
                new Request(HttpMethod.POST, new Target("a", 80, "/"), headers, Request.Kind.BODY),
                response -> {});
    lane.data(Unpooled.wrappedBuffer(new byte[length]));
    lane.end();
    exchange();
    assertThat(passed.get()).isLessThanOrEqualTo(4);
    assertThat(List.of(ended.get(), far.isOpen())).containsOnly(sound);
  }

  private static Request read(HttpHeaders headers) {
    return new Request(HttpMethod.GET, new Target("a", 80, "/"), headers, Request.Kind.BARE);
  }

  @Test
  void aRequesterThatDoesNotReadIsNotReadEither() {
    AtomicInteger reads = new AtomicInteger();
    far.pipeline()
        .addLast(
            new ChannelOutboundHandlerAdapter() {
              @Override
              public void read(ChannelHandlerContext context) {
                reads.incrementAndGet();
              }
            });
    serve((request, caller) -> End.NONE);
    far.unsafe().outboundBuffer().setUserDefinedWritability(1, false);
    far.runPendingTasks();
    Mux.ask(near).open(read(Fields.empty()), response -> {});
    exchange();
    assertThat(reads).hasValue(0);
    far.unsafe().outboundBuffer().setUserDefinedWritability(1, true);
    far.runPendingTasks();
    assertThat(reads).hasValue(1);
  }

  @Test
  void anAnswerThatGetsNoCreditIsGivenUp() {
    AtomicBoolean freed = new AtomicBoolean();
    serve(
        (request, caller) -> {
          caller.data(Unpooled.wrappedBuffer(new byte[100_000]));
          return new End() {
            @Override
            public void abort(Refusal why) {
              freed.set(true);
            }
          };
        });
    Mux.ask(near).open(read(Fields.empty()), response -> {});
    pass(near, far);
    for (int minute = 0; minute < 11; minute++) {
      assertThat(freed).isFalse();
      far.advanceTimeBy(1, TimeUnit.MINUTES);
      far.runPendingTasks();
    }
    assertThat(freed).isTrue();
  }

  @Test
  void headsPastTheBudgetAreRefusedAndTheirRoomComesBack() {
    Budget budget = new Budget(8 << 20);
    Mux.serve(far, (request, caller) -> End.NONE, budget.admit(Identity.generate().id()));
    long idle = budget.used();
    List<Refusal> refusals = new ArrayList<>();
    Caller caller =
        new Caller() {
          @Override
          public void head(Response response) {}

          @Override
          public void abort(Refusal why) {
            refusals.add(why);
          }
        };
    Mux mux = Mux.ask(near);
    Request large = read(Fields.empty().set("A", "a".repeat(60_000)));
    List<End> lanes = Stream.generate(() -> mux.open(large, caller)).limit(100).toList();
    exchange();

    assertThat(refusals)
        .hasSizeBetween(80, 95)
        .allMatch(why -> why.status() == 503 && why.text().contains("short of memory"));
    lanes.forEach(lane -> lane.abort(Refusal.abandoned()));
    exchange();
    assertThat(budget.used()).isEqualTo(idle);
  }

  @Test
  void aHeadOfTooManyFieldsClosesTheCircuit() {
    serve((request, caller) -> End.NONE);
    Mux.ask(near)
        .open(read(Fields.empty().add("A", Collections.nCopies(300, "b"))), response -> {});
    exchange();
    assertThat(far.isOpen()).isFalse();
  }

  @Test
  void aHeaderWithALineBreakIsNotPassedOn() {
    List<Request> served = new ArrayList<>();
    serve(
        (request, caller) -> {
          served.add(request);
          return End.NONE;
        });
    Mux mux = Mux.ask(near);
    for (String value : List.of("a", "a\r\nB: c")) {
      mux.open(
          new Request(
              HttpMethod.GET,
              new Target("a", 80, "/"),
              Fields.empty().set("A", value),
              Request.Kind.BARE),
          response -> {});
    }
    exchange();
    assertThat(served).hasSize(1);
  }
}
