package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;

/** The only kind of {@link Schema}. */
record ShapeSchema(Shape shape) implements Schema, Shape.HasShape {
  static Shape shapeOf(Codec<?> codec) {
    return shapeOf(codec.schema());
  }

  static Shape shapeOf(Schema schema) {
    if (schema instanceof Shape.HasShape own) {
      return own.shape();
    }
    throw new CodecException(
        "A codec's schema must come from Schema.opaque(name) or from another codec, but is "
            + schema);
  }

  @Override
  public String toString() {
    return shape.toString();
  }
}
