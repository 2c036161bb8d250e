package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import java.util.ArrayList;
import java.util.List;

/** Stores a list as a count and the elements. */
record ListCodec<E>(Codec<E> element) implements Codec<List<E>> {
  @Override
  public void encode(List<E> list, Encoder out) {
    out.writeCount(Nulls.refuse(list, "A list").size());
    for (E value : list) {
      element.encode(Nulls.refuse(value, "A list's element"), out);
    }
  }

  @Override
  public List<E> decode(Decoder in) {
    int count = in.readElementCount();
    List<E> list = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      list.add(element.decode(in));
    }
    return list;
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
  public List<E> copy(List<E> list) {
    List<E> copy = new ArrayList<>(Nulls.refuse(list, "A list"));
    copy.replaceAll(value -> element.copy(Nulls.refuse(value, "A list's element")));
    return copy;
  }
}
