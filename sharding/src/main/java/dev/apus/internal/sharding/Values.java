package dev.apus.internal.sharding;

import java.util.List;
import java.util.stream.IntStream;

/** The column of a batch that holds its records, as objects or in some flatter form. */
public interface Values {
  int size();

  /** It may be another object each time. */
  Object get(int row);

  default List<Object> toList() {
    return IntStream.range(0, size()).mapToObj(this::get).toList();
  }

  /** Records that are kept as the objects that they were. */
  @SuppressWarnings("ArrayRecordComponent")
  record OfObjects(Object[] objects) implements Values {
    @Override
    public int size() {
      return objects.length;
    }

    @Override
    public Object get(int row) {
      return objects[row];
    }
  }
}
