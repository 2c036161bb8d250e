package dev.apus.internal.execution.column;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.sharding.Values;
import org.jspecify.annotations.Nullable;

/** A batch's records as words, which give the garbage collector nothing to trace. */
public record FlatValues(FlatLayout layout, long[] words, int size) implements Values {
  /**
   * The records flat, if there is a layout. If one cannot be encoded, they all stay objects, and
   * whoever has to store it says so.
   */
  public static Values of(@Nullable FlatLayout layout, Object[] objects) {
    if (layout == null) {
      return new OfObjects(objects);
    }
    long[] words = new long[Math.multiplyExact(objects.length, layout.words)];
    for (int row = 0; row < objects.length; row++) {
      if (!layout.packRow(objects[row], words, row)) {
        return new OfObjects(objects);
      }
    }
    return new FlatValues(layout, words, objects.length);
  }

  @Override
  public Object get(int row) {
    return layout.unpackRow(words, row);
  }
}
