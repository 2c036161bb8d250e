package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some neighbouring entries of a {@link SortedEntries}, as a slotted page: their bytes lie in the
 * order in which they came, and one word for each is kept in the order of the keys. So a search
 * reads little else than those words, and a change moves nothing else.
 */
final class Leaf {
  /** With one more than so many of the longest entries, an offset still fits its 16 bits. */
  static final int MAX_ENTRIES = 64;

  /** As a length, it says that the key or value is not in the bytes. */
  private static final int NOT_INLINE = 0xFF;

  private static final int WORDS_PER_CACHE_LINE = 8;
  private static final byte[] NONE = {};

  /** An entry whose key is too long to be inline. */
  private record LongEntry(byte[] key, Object value) {}

  /** From the top: a key's first four bytes, its offset, its length, and its value's length. */
  private long[] slots = new long[1];

  private byte[] bytes = NONE;
  private int end;

  /** What is not inline, by slot. Null until there is any. */
  private @Nullable Object @Nullable [] objects;

  int size;

  static boolean isInline(Object value) {
    return value instanceof byte[] content && content.length < NOT_INLINE;
  }

  /** A key's first bytes as a number, by which most comparisons are decided. */
  static long prefixOf(byte[] key) {
    long prefix = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      prefix = prefix << Byte.SIZE | (i < key.length ? key[i] & 0xFF : 0);
    }
    return prefix;
  }

  /** See {@link Prefetch}. */
  long touch() {
    long sum = end == 0 ? 0 : bytes[end - 1];
    for (int i = 0; i < size; i += WORDS_PER_CACHE_LINE) {
      sum += slots[i];
    }
    return sum;
  }

  byte[] key(int index) {
    long slot = slots[index];
    return keyLength(slot) == NOT_INLINE
        ? longEntry(index).key.clone()
        : Arrays.copyOfRange(bytes, offset(slot), offset(slot) + keyLength(slot));
  }

  Object value(int index) {
    long slot = slots[index];
    if (keyLength(slot) == NOT_INLINE) {
      return longEntry(index).value;
    }
    int from = offset(slot) + keyLength(slot);
    return valueLength(slot) == NOT_INLINE
        ? object(index)
        : Arrays.copyOfRange(bytes, from, from + valueLength(slot));
  }

  int compare(int index, byte[] key, long prefix) {
    long slot = slots[index];
    if (slot >>> Integer.SIZE != prefix) {
      return Long.signum((slot >>> Integer.SIZE) - prefix);
    }
    return keyLength(slot) == NOT_INLINE
        ? Arrays.compareUnsigned(longEntry(index).key, key)
        : Arrays.compareUnsigned(
            bytes, offset(slot), offset(slot) + keyLength(slot), key, 0, key.length);
  }

  /** Answers as {@link Arrays#binarySearch} does. */
  int search(byte[] key) {
    long prefix = prefixOf(key);
    int low = firstFrom(prefix);
    if (low == size || slots[low] >>> Integer.SIZE != prefix) {
      return -low - 1;
    }
    for (int high = size - 1, middle = low; low <= high; middle = (low + high) >>> 1) {
      int order = compare(middle, key, prefix);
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
    boolean isLong = key.length >= NOT_INLINE;
    Object object = isLong ? new LongEntry(key.clone(), value) : isInline(value) ? null : value;
    byte[] inlineKey = isLong ? NONE : key;
    byte[] inlineValue = object == null ? (byte[]) value : NONE;
    reserve(inlineKey.length + inlineValue.length, object != null);
    System.arraycopy(slots, index, slots, index + 1, size - index);
    slots[index] =
        prefixOf(key) << Integer.SIZE
            | (long) end << Short.SIZE
            | (isLong ? NOT_INLINE : key.length) << Byte.SIZE
            | (object == null ? inlineValue.length : NOT_INLINE);
    append(inlineKey, 0, inlineKey.length);
    append(inlineValue, 0, inlineValue.length);
    if (objects != null) {
      System.arraycopy(objects, index, objects, index + 1, size - index);
      objects[index] = object;
    }
    size++;
  }

  /** Replaces an inline value with one as long, and returns whether that is the case. */
  boolean overwrite(int index, Object value) {
    long slot = slots[index];
    boolean fits = isInline(value) && ((byte[]) value).length == valueLength(slot);
    if (fits) {
      System.arraycopy(value, 0, bytes, offset(slot) + keyLength(slot), valueLength(slot));
    }
    return fits;
  }

  /** The entry's bytes stay until their room is needed. */
  void remove(int index) {
    size--;
    System.arraycopy(slots, index + 1, slots, index, size - index);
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
    compactInto(new byte[liveBytes()], bytes);
    slots = Arrays.copyOf(slots, size);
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

  /** The first slot whose prefix is not less. It has no branch for the processor to guess. */
  private int firstFrom(long prefix) {
    int low = 0;
    int count = size;
    for (; count > 1; count -= count / 2) {
      int half = count / 2;
      long isLess = ((slots[low + half - 1] >>> Integer.SIZE) - prefix) >> (Long.SIZE - 1);
      low += half & (int) isLess;
    }
    return count == 1 && slots[low] >>> Integer.SIZE < prefix ? low + 1 : low;
  }

  private void reserve(int length, boolean isObject) {
    if (end + length > bytes.length) {
      int live = liveBytes();
      int wanted = live + Math.max(length, live / 2);
      boolean isAboutRight = bytes.length >= live + length + live / 4 && bytes.length <= 2 * wanted;
      // The array is kept if it can be, since a new one would live long enough to be copied.
      compactInto(isAboutRight ? bytes : new byte[wanted], isAboutRight ? bytes.clone() : bytes);
    }
    if (size == slots.length) {
      slots = Arrays.copyOf(slots, Math.min(2 * size, MAX_ENTRIES) + 1);
    }
    if (objects == null ? isObject : objects.length < slots.length) {
      objects = objects == null ? new Object[slots.length] : Arrays.copyOf(objects, slots.length);
    }
  }

  private void compactInto(byte[] target, byte[] source) {
    bytes = target;
    end = 0;
    for (int i = 0; i < size; i++) {
      long slot = slots[i];
      slots[i] += (long) (end - offset(slot)) << Short.SIZE;
      append(source, offset(slot), inlineLength(slot));
    }
  }

  private void append(byte[] source, int from, int length) {
    System.arraycopy(source, from, bytes, end, length);
    end += length;
  }

  private int liveBytes() {
    int sum = 0;
    for (int i = 0; i < size; i++) {
      sum += inlineLength(slots[i]);
    }
    return sum;
  }

  private Object object(int index) {
    return requireNonNull(requireNonNull(objects)[index]);
  }

  private LongEntry longEntry(int index) {
    return (LongEntry) object(index);
  }

  private static int inlineLength(long slot) {
    return keyLength(slot) % NOT_INLINE + valueLength(slot) % NOT_INLINE;
  }

  private static int offset(long slot) {
    return (int) slot >>> Short.SIZE;
  }

  private static int keyLength(long slot) {
    return (int) slot >>> Byte.SIZE & 0xFF;
  }

  private static int valueLength(long slot) {
    return (int) slot & 0xFF;
  }
}
