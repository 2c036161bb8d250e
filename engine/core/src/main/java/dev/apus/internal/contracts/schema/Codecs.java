package dev.apus.internal.contracts.schema;

import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.shape.Wrapper;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.UUID;

/** The engine's view into codecs. */
public final class Codecs {
  private Codecs() {}

  /** For the runtime, which passes values on as objects. See {@link Unchecked}. */
  public static Codec<Object> erased(Object codec) {
    return Unchecked.cast(codec);
  }

  public static Shape shapeOf(Codec<?> codec) {
    return shapeOf(codec.schema());
  }

  public static Shape shapeOf(Schema schema) {
    // The codec of schemas refuses one that a user has implemented, and says what to do.
    return schema instanceof Shape.HasShape own
        ? own.shape()
        : shapeOf(Schema.CODEC.fromBytes(Schema.CODEC.toBytes(schema)));
  }

  /** The schema of a codec that writes such bytes, although it is none of the built-in ones. */
  public static Schema schemaOf(Shape shape) {
    record Described(Shape shape) implements Schema, Shape.HasShape {}
    return Schema.CODEC.fromBytes(Schema.CODEC.toBytes(new Described(shape)));
  }

  /** A codec as it is inside another value: with a length before its bytes if it is opaque. */
  public static <T> Codec<T> framed(Codec<T> codec) {
    return Unchecked.cast(((Wrapper) Codec.optionalOf(codec)).content());
  }

  /** The inverse of {@link #framed}. */
  public static <T> Codec<T> unframed(Codec<T> codec) {
    return codec instanceof Wrapper frame && frame.kind() == Wrapper.Kind.FRAME
        ? Unchecked.cast(frame.content())
        : codec;
  }

  static Codec<?> of(Shape.Scalar scalar) {
    return switch (scalar) {
      case BOOLEAN -> Codec.BOOLEAN;
      case BYTE -> Codec.BYTE;
      case SHORT -> Codec.SHORT;
      case CHAR -> Codec.CHAR;
      case INT -> Codec.INT;
      case LONG -> Codec.LONG;
      case FLOAT -> Codec.FLOAT;
      case DOUBLE -> Codec.DOUBLE;
      case STRING -> Codec.STRING;
      case BYTES -> Codec.BYTES;
      case INSTANT -> Codec.INSTANT;
      case DURATION -> Codec.DURATION;
      case LOCAL_DATE -> Codec.LOCAL_DATE;
      case LOCAL_TIME -> Codec.LOCAL_TIME;
      case LOCAL_DATE_TIME -> Codec.LOCAL_DATE_TIME;
      case OFFSET_DATE_TIME -> Codec.OFFSET_DATE_TIME;
      case ZONED_DATE_TIME -> Codec.ZONED_DATE_TIME;
      case UUID -> Codec.UUID;
      case BIG_DECIMAL -> Codec.BIG_DECIMAL;
      case BIG_INTEGER -> Codec.BIG_INTEGER;
    };
  }
}
