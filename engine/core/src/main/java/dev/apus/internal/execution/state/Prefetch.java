package dev.apus.internal.execution.state;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Draws objects into the processor's cache shortly before they are needed. Java has no instruction
 * for that, but a tight loop of independent reads has many cache misses under way at once, where
 * the calls that follow would wait for them one by one.
 *
 * <p>An object often reaches into a second line of the cache. The hash code of a <i>flat</i>
 * record, one of primitives alone, reads all of it at little cost.
 */
public final class Prefetch {
  /** Enough to overlap the misses, and few enough to stay in the nearest cache. */
  public static final int BLOCK = 64;

  private static final int SLOTS = 2;

  private static final ClassValue<Boolean> IS_FLAT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          // The compiler makes its hash code final. One that was written by hand may be slow.
          return type.isRecord()
              && Arrays.stream(type.getRecordComponents())
                  .allMatch(part -> part.getType().isPrimitive())
              && Arrays.stream(type.getDeclaredMethods())
                  .anyMatch(
                      method ->
                          method.getName().equals("hashCode")
                              && Modifier.isFinal(method.getModifiers()));
        }
      };

  @SuppressWarnings("UnusedVariable")
  private long residue;

  /** Takes what reads gave, which keeps them from being optimised away. */
  public void keep(long sum) {
    residue += sum;
  }

  public void objects(Object[] objects, int from, int to) {
    Class<?> flat = flatTypeOf(objects[from]);
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += objects[i].getClass() == flat ? fields(objects[i]) : header(objects[i]);
    }
    keep(sum);
  }

  public void rows(@Nullable Cell[] cells, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      Cell cell = cells[i];
      if (cell != null) {
        sum += cell.words[cell.at] + cell.words[cell.at + cell.page.width - 1];
      }
    }
    keep(sum);
  }

  /** The first few slots of each cell. */
  public void contents(Cell[] cells, int from, int to) {
    for (int slot = 0; slot < Math.min(SLOTS, cells[from].slotCount()); slot++) {
      Class<?> flat = flatTypeOf(cells[from].content(slot));
      int sum = 0;
      for (int i = from; i < to; i++) {
        Object content = cells[i].content(slot);
        sum += content != null && content.getClass() == flat ? fields(content) : header(content);
      }
      keep(sum);
    }
  }

  public void longKeys(byte[] @Nullable [] keys, int from, int count) {
    int sum = 0;
    for (int i = from; i < from + count; i++) {
      sum += lastOf(keys[i]);
    }
    keep(sum);
  }

  public static int lastOf(byte @Nullable [] longKey) {
    return longKey == null ? 0 : longKey[longKey.length - 1];
  }

  /** Reads the object's header. */
  public static int header(@Nullable Object object) {
    return object instanceof Prefetch ? 1 : 0;
  }

  private static int fields(Object flat) {
    try {
      return flat.hashCode();
    } catch (RuntimeException writtenByHand) {
      return 0;
    }
  }

  private static @Nullable Class<?> flatTypeOf(@Nullable Object sample) {
    return sample != null && IS_FLAT.get(sample.getClass()) ? sample.getClass() : null;
  }
}
