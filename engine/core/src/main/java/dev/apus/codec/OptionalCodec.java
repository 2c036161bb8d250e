package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.shape.Wrapper;
import java.util.Optional;

/** Stores an optional as a flag and, if it is present, the value. */
record OptionalCodec<E>(Codec<E> element) implements Codec<Optional<E>>, Wrapper {
  @Override
  public Kind kind() {
    return Kind.OPTIONAL;
  }

  @Override
  public Object content() {
    return element;
  }

  @Override
  public void encode(Optional<E> value, Encoder out) {
    out.writeBoolean(Nulls.refuse(value, "An Optional").isPresent());
    if (value.isPresent()) {
      element.encode(value.get(), out);
    }
  }

  @Override
  public Optional<E> decode(Decoder in) {
    return in.readBoolean() ? Optional.of(element.decode(in)) : Optional.empty();
  }

  @Override
  public boolean isDeterministic() {
    return element.isDeterministic();
  }

  @Override
  public Schema schema() {
    return new ShapeSchema(new Shape.OptionalOf(ShapeSchema.shapeOf(element)));
  }

  @Override
  public boolean isImmutable() {
    return element.isImmutable();
  }

  @Override
  public Optional<E> copy(Optional<E> value) {
    return isImmutable() ? value : Nulls.refuse(value, "An Optional").map(element::copy);
  }
}
