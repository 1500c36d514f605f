package io.rondo.core.token;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.rondo.core.transport.internal.Codec;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The fields that the hand-packed messages share. */
final class Wire {

  private Wire() {}

  static <T> Codec<T> codec(BiConsumer<T, ByteBuf> writer, Function<ByteBuf, T> reader) {
    return new Codec<>() {
      @Override
      public void write(T message, ByteBuf out) {
        writer.accept(message, out);
      }

      @Override
      public T read(ByteBuf in) {
        return reader.apply(in);
      }
    };
  }

  static <T> byte[] toBytes(Codec<T> codec, T message) {
    ByteBuf out = Unpooled.buffer();
    codec.write(message, out);
    return ByteBufUtil.getBytes(out);
  }

  static <T> T fromBytes(Codec<T> codec, byte[] bytes) {
    return codec.read(Unpooled.wrappedBuffer(bytes));
  }

  static void writeView(View.Id view, ByteBuf out) {
    out.writeLong(view.epoch()).writeLong(view.nonce());
  }

  static View.Id readView(ByteBuf in) {
    return new View.Id(in.readLong(), in.readLong());
  }

  static void writeName(String name, ByteBuf out) {
    out.writeByte(ByteBufUtil.utf8Bytes(name)).writeCharSequence(name, UTF_8);
  }

  static String readName(ByteBuf in) {
    ByteBuf name = in.readSlice(in.readUnsignedByte());
    // Replacement characters are longer than what they replace, and a token is passed on.
    checkArgument(ByteBufUtil.isText(name, UTF_8), "a name that is not UTF-8");
    return name.toString(UTF_8);
  }

  static void writeBytes(byte[] bytes, ByteBuf out) {
    out.writeInt(bytes.length).writeBytes(bytes);
  }

  static byte[] readBytes(ByteBuf in) {
    int length = in.readInt();
    checkArgument(length >= 0 && length <= in.readableBytes(), "a field of %s bytes", length);
    byte[] bytes = new byte[length];
    in.readBytes(bytes);
    return bytes;
  }
}
