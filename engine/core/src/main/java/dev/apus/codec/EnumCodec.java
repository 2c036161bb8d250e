package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import java.util.Arrays;

/** Stores an enum's constant as its name. */
record EnumCodec<E extends Enum<E>>(Class<E> type) implements Codec<E> {
  @Override
  public void encode(E value, Encoder out) {
    out.writeString(Nulls.refuse(value, "An enum").name());
  }

  @Override
  public E decode(Decoder in) {
    String name = in.readString();
    try {
      return Enum.valueOf(type, name);
    } catch (IllegalArgumentException e) {
      throw in.damaged(type.getSimpleName() + " has no constant " + name);
    }
  }

  @Override
  public Schema schema() {
    return new ShapeSchema(
        new Shape.Enumeration(
            type.getSimpleName(),
            Arrays.stream(type.getEnumConstants()).map(Enum::name).sorted().toList()));
  }

  @Override
  public boolean isImmutable() {
    return true;
  }
}
