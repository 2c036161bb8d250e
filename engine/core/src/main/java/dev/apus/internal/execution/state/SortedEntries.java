package dev.apus.internal.execution.state;

import java.util.ArrayList;
import java.util.Arrays;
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
  private static final int LEAF_ENTRIES = 64;
  private static final int LEAF_BYTES = 4 << 10;
  private static final int MAX_INLINE_BYTES = 256;
  private static final int BYTES_PER_LEAF = 96;

  /** In order, and none is empty. */
  private final List<Leaf> leaves = new ArrayList<>(1);

  private int size;
  private int objectCount;
  private long inlineBytes;

  int size() {
    return size;
  }

  /** About how much heap this takes, given that of a value that is an object. */
  long weigh(long objectWeight) {
    // Arrays are between half full and full.
    return (inlineBytes + 2L * Integer.BYTES * size) * 3 / 2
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
    } else if (leaf.size > LEAF_ENTRIES || (leaf.size > 1 && leaf.usedBytes() > LEAF_BYTES)) {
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
    int low = 0;
    for (int high = leaves.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (leaves.get(middle).compare(0, key) <= 0) {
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
    if (left.size + right.size <= LEAF_ENTRIES / 2
        && left.usedBytes() + right.usedBytes() <= LEAF_BYTES / 2) {
      leaves.remove(place).moveTo(left, 0);
    }
  }

  private void count(byte[] key, Object value, int change) {
    size += change;
    objectCount += isInline(value) ? 0 : change;
    inlineBytes += change * (key.length + (isInline(value) ? ((byte[]) value).length : 0L));
  }

  private static boolean isInline(Object value) {
    return value instanceof byte[] bytes && bytes.length <= MAX_INLINE_BYTES;
  }

  private static final class Leaf {
    private static final byte[] NONE = {};

    private byte[] bytes = NONE;

    /** Entry i has its key from bound 2i, and its inline value from there to bound 2i + 2. */
    private int[] bounds = new int[3];

    /** Null until a value is not inline. */
    private @Nullable Object @Nullable [] objects;

    int size;

    int usedBytes() {
      return bounds[2 * size];
    }

    byte[] key(int index) {
      return Arrays.copyOfRange(bytes, bounds[2 * index], bounds[2 * index + 1]);
    }

    Object value(int index) {
      Object object = objects == null ? null : objects[index];
      return object != null
          ? object
          : Arrays.copyOfRange(bytes, bounds[2 * index + 1], bounds[2 * index + 2]);
    }

    /** Keys mostly differ within a few bytes, before the JDK's comparison would have begun. */
    int compare(int index, byte[] key) {
      int from = bounds[2 * index];
      int length = bounds[2 * index + 1] - from;
      int common = Math.min(length, key.length);
      int start = Math.min(common, Long.BYTES);
      for (int i = 0; i < start; i++) {
        if (bytes[from + i] != key[i]) {
          return Byte.compareUnsigned(bytes[from + i], key[i]);
        }
      }
      return start == common
          ? length - key.length
          : Arrays.compareUnsigned(bytes, from + start, from + length, key, start, key.length);
    }

    /** Answers as {@link Arrays#binarySearch} does. */
    int search(byte[] key) {
      int low = 0;
      for (int high = size - 1; low <= high; ) {
        int middle = (low + high) >>> 1;
        int order = compare(middle, key);
        if (order == 0) {
          return middle;
        }
        if (order < 0) {
          low = middle + 1;
        } else {
          high = middle - 1;
        }
      }
      return -low - 1;
    }

    void insert(int index, byte[] key, Object value) {
      byte[] inline = isInline(value) ? (byte[]) value : NONE;
      int length = key.length + inline.length;
      int at = bounds[2 * index];
      reserve(length, !isInline(value));
      System.arraycopy(bytes, at, bytes, at + length, usedBytes() - at);
      System.arraycopy(key, 0, bytes, at, key.length);
      System.arraycopy(inline, 0, bytes, at + key.length, inline.length);
      for (int i = 2 * size; i >= 2 * index; i--) {
        bounds[i + 2] = bounds[i] + length;
      }
      bounds[2 * index + 1] = at + key.length;
      if (objects != null) {
        System.arraycopy(objects, index, objects, index + 1, size - index);
        objects[index] = isInline(value) ? null : value;
      }
      size++;
    }

    void remove(int index) {
      int end = bounds[2 * index + 2];
      int length = end - bounds[2 * index];
      System.arraycopy(bytes, end, bytes, end - length, usedBytes() - end);
      size--;
      for (int i = 2 * index; i <= 2 * size; i++) {
        bounds[i] = bounds[i + 2] - length;
      }
      if (objects != null) {
        System.arraycopy(objects, index + 1, objects, index, size - index);
        objects[size] = null;
      }
    }

    /** Gives its upper half to a new leaf. */
    Leaf split() {
      Leaf upper = new Leaf();
      moveTo(upper, size / 2);
      // Keys often only rise, and then this one never grows again.
      bytes = Arrays.copyOf(bytes, usedBytes());
      bounds = Arrays.copyOf(bounds, 2 * size + 1);
      objects = objects == null ? null : Arrays.copyOf(objects, size);
      return upper;
    }

    /** Appends its entries from one on to another leaf. */
    void moveTo(Leaf other, int first) {
      for (int i = first; i < size; i++) {
        other.insert(other.size, key(i), value(i));
      }
      size = first;
    }

    private void reserve(int length, boolean isObject) {
      if (usedBytes() + length > bytes.length) {
        bytes = Arrays.copyOf(bytes, usedBytes() + Math.max(length, usedBytes() / 2));
      }
      if (2 * size + 1 == bounds.length) {
        bounds = Arrays.copyOf(bounds, 4 * size + 1);
      }
      int capacity = bounds.length / 2;
      if (objects == null ? isObject : objects.length < capacity) {
        objects = objects == null ? new Object[capacity] : Arrays.copyOf(objects, capacity);
      }
    }
  }
}
