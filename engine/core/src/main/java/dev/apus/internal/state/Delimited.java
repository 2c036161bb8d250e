package dev.apus.internal.state;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.schema.Shape;

/** Puts a length before an opaque entry of a state, so that tools can find the next without it. */
record Delimited<T>(Codec<T> content) implements Codec<T> {
  static <T> Codec<T> ifOpaque(Codec<T> codec) {
    return codec.schema() instanceof Shape.Opaque ? new Delimited<>(codec) : codec;
  }

  @Override
  public void encode(T value, Encoder out) {
    out.writeBytes(content.toBytes(value));
  }

  @Override
  public T decode(Decoder in) {
    return content.fromBytes(in.readBytes());
  }

  @Override
  public Schema schema() {
    return content.schema();
  }

  @Override
  public boolean isImmutable() {
    return content.isImmutable();
  }

  @Override
  public T copy(T value) {
    return content.copy(value);
  }
}
