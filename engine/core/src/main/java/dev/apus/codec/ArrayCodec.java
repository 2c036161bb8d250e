package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import java.lang.reflect.Array;

/** Stores an array of objects as a count and the elements. */
record ArrayCodec<E>(Class<E> elementType, Codec<E> element) implements Codec<E[]> {
  ArrayCodec {
    if (elementType.isPrimitive()) {
      throw new CodecException(
          "arrayOf is for arrays of objects, not of "
              + elementType
              + ". Use Codec.BYTES, INTS, LONGS or DOUBLES.");
    }
  }

  @Override
  public void encode(E[] array, Encoder out) {
    out.writeCount(Nulls.refuse(array, "An array").length);
    for (E value : array) {
      element.encode(Nulls.refuse(value, "An array's element"), out);
    }
  }

  @Override
  public E[] decode(Decoder in) {
    E[] array = newArray(in.readElementCount());
    for (int i = 0; i < array.length; i++) {
      array[i] = element.decode(in);
    }
    return array;
  }

  @Override
  public boolean isDeterministic() {
    return element.isDeterministic();
  }

  @Override
  public Schema schema() {
    return new ShapeSchema(new Shape.ListOf(ShapeSchema.shapeOf(element)));
  }

  @Override
  public E[] copy(E[] array) {
    E[] copy = newArray(Nulls.refuse(array, "An array").length);
    for (int i = 0; i < copy.length; i++) {
      copy[i] = element.copy(Nulls.refuse(array[i], "An array's element"));
    }
    return copy;
  }

  @SuppressWarnings("unchecked")
  private E[] newArray(int length) {
    return (E[]) Array.newInstance(elementType, length);
  }
}
