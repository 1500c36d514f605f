package io.rondo.core.agreement.internal;

import static com.google.common.base.Preconditions.checkArgument;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.rondo.core.transport.internal.Codec;
import io.rondo.core.transport.internal.Rpc;
import java.util.List;

/**
 * A request to a group's leader, or to the caller's own replica.
 *
 * @param skip how many results the caller has already, from an answer that could not hold them all
 * @param bundle a {@link Bundle}
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Call(long group, Kind kind, int skip, byte[] bundle) {
  enum Kind {
    COMMAND,
    QUERY,
    /** Asks for the group's status. An item that is not empty chooses its members. */
    STEER,
    /** A query that a follower on the caller's own node may answer. */
    NEARBY
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  static final Rpc<Call, Answer> RPC =
      Rpc.bulk(
          "group/call/1",
          new Codec<Call>() {
            @Override
            public void write(Call call, ByteBuf out) {
              out.writeLong(call.group).writeByte(KINDS.indexOf(call.kind)).writeInt(call.skip);
              out.writeBytes(call.bundle);
            }

            @Override
            public Call read(ByteBuf in) {
              Call call =
                  new Call(
                      in.readLong(),
                      KINDS.get(in.readByte()),
                      in.readInt(),
                      ByteBufUtil.getBytes(in));
              checkArgument(call.skip >= 0);
              Bundle.check(call.bundle);
              return call;
            }
          },
          Answer.CODEC);
}
