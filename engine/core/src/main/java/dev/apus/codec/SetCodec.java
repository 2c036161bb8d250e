package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import java.util.LinkedHashSet;
import java.util.Set;

/** Stores a set as a count and the elements, in the order of their bytes. */
record SetCodec<E>(Codec<E> element) implements Codec<Set<E>> {
  @Override
  public void encode(Set<E> set, Encoder out) {
    sorted(set).writeTo(out);
  }

  @Override
  public Set<E> decode(Decoder in) {
    Set<E> set = new LinkedHashSet<>();
    for (int left = in.readElementCount(); left > 0; left--) {
      set.add(element.decode(in));
    }
    return set;
  }

  @Override
  public boolean isDeterministic() {
    return element.isDeterministic();
  }

  @Override
  public Schema schema() {
    return new ShapeSchema(new Shape.SetOf(ShapeSchema.shapeOf(element)));
  }

  @Override
  public Set<E> copy(Set<E> set) {
    Set<E> copy = new LinkedHashSet<>();
    for (E value : sorted(set).items()) {
      copy.add(element.copy(value));
    }
    return copy;
  }

  private CanonicalOrder<E> sorted(Set<E> set) {
    return new CanonicalOrder<>(
        Nulls.refuse(set, "A set"),
        (value, out) -> element.encode(Nulls.refuse(value, "A set's element"), out));
  }
}
