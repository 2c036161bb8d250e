package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.shape.Wrapper;
import dev.apus.internal.contracts.util.Varints;
import java.util.Arrays;
import java.util.Objects;

/**
 * Puts a length before what an opaque codec writes inside another value or a state, so that a
 * reader without that codec can find what comes next.
 */
record FramedCodec<T>(Codec<T> content) implements Codec<T>, Wrapper {
  /** Returns the form that a codec takes as part of a record, a collection or a state. */
  static <T> Codec<T> ifOpaque(Codec<T> codec) {
    return ShapeSchema.shapeOf(codec) instanceof Shape.Opaque ? new FramedCodec<>(codec) : codec;
  }

  @Override
  public Kind kind() {
    return Kind.FRAME;
  }

  @Override
  public void encode(T value, Encoder out) {
    // Most lengths take one byte, and can be filled in afterwards.
    out.writeByte(0);
    int start = out.size();
    content.encode(value, out);
    int length = out.size() - start;
    if (Varints.size(length) == 1) {
      out.array()[start - 1] = (byte) length;
    } else {
      byte[] bytes = Arrays.copyOfRange(out.array(), start, out.size());
      out.truncate(start - 1);
      out.writeBytes(bytes);
    }
  }

  @Override
  public T decode(Decoder in) {
    byte[] frame = in.readBytes();
    try {
      return Objects.requireNonNull(content.fromBytes(frame), "The decoded value is null");
    } catch (RuntimeException e) {
      throw new CodecException("Cannot decode " + schema() + ": " + CodecErrors.reasonOf(e), e);
    }
  }

  @Override
  public boolean isDeterministic() {
    return content.isDeterministic();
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
