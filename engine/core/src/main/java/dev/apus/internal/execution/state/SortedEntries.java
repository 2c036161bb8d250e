package dev.apus.internal.execution.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A map from byte strings, in their unsigned order. Keys, and values that are short byte strings,
 * lie side by side in the arrays of its leaves, so that an entry is no object.
 */
final class SortedEntries {
  private static final int BYTES_PER_LEAF = 96;
  private static final int FEW_LEAVES = 4;

  /** In order, and none is empty. */
  private final List<Leaf> leaves = new ArrayList<>(1);

  private int size;
  private int objectCount;
  private long inlineBytes;

  int size() {
    return size;
  }

  /** Whether any value is too large, or not of a kind, to lie in a leaf's array. */
  boolean hasObjects() {
    return objectCount > 0;
  }

  long inlineBytes() {
    return inlineBytes;
  }

  /** See {@link Prefetch}. Which leaves of a large map will be needed is not known. */
  long touch() {
    long sum = 0;
    for (int i = 0; leaves.size() <= FEW_LEAVES && i < leaves.size(); i++) {
      sum += leaves.get(i).touch();
    }
    return sum;
  }

  /** About how much heap this takes, given that of a value that is an object. */
  long weigh(long objectWeight) {
    // Arrays are between half full and full.
    return (inlineBytes + (long) Long.BYTES * size) * 3 / 2
        + (long) BYTES_PER_LEAF * (leaves.size() + 1)
        + objectCount * objectWeight;
  }

  @Nullable Object get(byte[] key) {
    if (leaves.isEmpty()) {
      return null;
    }
    Leaf leaf = leaves.get(leafOf(key));
    int index = leaf.search(key);
    return index < 0 ? null : leaf.value(index);
  }

  /** Puts a value, or removes the entry for null, and returns what was there. */
  @Nullable Object set(byte[] key, @Nullable Object value) {
    if (leaves.isEmpty()) {
      leaves.add(new Leaf());
    }
    int place = leafOf(key);
    Leaf leaf = leaves.get(place);
    int index = leaf.search(key);
    Object before = index < 0 ? null : leaf.value(index);
    if (before != null && value != null && leaf.overwrite(index, value)) {
      return before;
    }
    if (before != null) {
      leaf.remove(index);
      count(key, before, -1);
    }
    if (value != null) {
      leaf.insert(index < 0 ? -index - 1 : index, key, value);
      count(key, value, 1);
    }
    if (leaf.size == 0) {
      leaves.remove(place);
    } else if (leaf.size > Leaf.MAX_ENTRIES) {
      leaves.add(place + 1, leaf.split());
    } else if (value == null && place > 0) {
      mergeIfSmall(place);
    }
    return before;
  }

  /** Visits the entries from a key on, while the visitor returns true. It must change nothing. */
  void visitFrom(byte[] first, BiPredicate<byte[], Object> visitor) {
    int start = leaves.isEmpty() ? 0 : leafOf(first);
    for (int place = start; place < leaves.size(); place++) {
      Leaf leaf = leaves.get(place);
      int found = place == start ? leaf.search(first) : 0;
      for (int i = found < 0 ? -found - 1 : found; i < leaf.size; i++) {
        if (!visitor.test(leaf.key(i), leaf.value(i))) {
          return;
        }
      }
    }
  }

  byte @Nullable [] firstKey() {
    return leaves.isEmpty() ? null : leaves.get(0).key(0);
  }

  /** The last entry before a key, or for null the last of all. */
  Map.@Nullable Entry<byte[], Object> before(byte @Nullable [] key) {
    for (int place = key == null || leaves.isEmpty() ? leaves.size() - 1 : leafOf(key);
        place >= 0;
        place--) {
      Leaf leaf = leaves.get(place);
      int found = key == null ? leaf.size : leaf.search(key);
      int last = (found < 0 ? -found - 1 : found) - 1;
      if (last >= 0) {
        return Map.entry(leaf.key(last), leaf.value(last));
      }
    }
    return null;
  }

  void forEach(BiConsumer<byte[], Object> visitor) {
    for (Leaf leaf : leaves) {
      for (int i = 0; i < leaf.size; i++) {
        visitor.accept(leaf.key(i), leaf.value(i));
      }
    }
  }

  /** The last leaf that begins at or before a key, or else the first. */
  private int leafOf(byte[] key) {
    long prefix = Leaf.prefixOf(key);
    int low = 0;
    for (int high = leaves.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (leaves.get(middle).compare(0, key, prefix) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Otherwise a map that has been thinned out would keep a leaf for each entry. */
  private void mergeIfSmall(int place) {
    Leaf left = leaves.get(place - 1);
    Leaf right = leaves.get(place);
    if (left.size + right.size <= Leaf.MAX_ENTRIES / 2) {
      leaves.remove(place).moveTo(left, 0);
    }
  }

  private void count(byte[] key, Object value, int change) {
    size += change;
    objectCount += Leaf.isInline(value) ? 0 : change;
    inlineBytes += change * (key.length + (Leaf.isInline(value) ? ((byte[]) value).length : 0L));
  }
}
