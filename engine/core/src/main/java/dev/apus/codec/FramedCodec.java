package dev.apus.codec;

import dev.apus.internal.schema.Shape;

/**
 * Puts a length before what an opaque codec writes inside another value, so that a reader without
 * that codec can find what comes next.
 */
record FramedCodec<T>(Codec<T> content) implements Codec<T> {
  /** Returns the form that a codec takes as part of a record or a collection. */
  static <T> Codec<T> ifOpaque(Codec<T> codec) {
    return Shape.of(codec) instanceof Shape.Opaque ? new FramedCodec<>(codec) : codec;
  }

  @Override
  public void encode(T value, Encoder out) {
    int start = out.beginFrame();
    content.encode(value, out);
    out.endFrame(start);
  }

  @Override
  public T decode(Decoder in) {
    Decoder frame = in.readFrame();
    T value;
    try {
      value = content.decode(frame);
      frame.expectEnd();
    } catch (RuntimeException e) {
      throw new CodecException("Cannot decode " + schema() + ": " + e, e);
    }
    return Nulls.refuse(value, "The decoded value");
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
