package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.Folding;
import java.util.Arrays;

/**
 * Whole numbers that only come, and are only counted. Each has a bit for each filter, and
 * neighbours share a word. So ids, which lie close together, take few entries.
 */
final class ValueBitmaps implements DistinctValues {
  private static final int RECENT_BITS = 12;

  private final int column;
  private final boolean isNullable;
  private final int[] filters;

  /** A word has two to the power of this many values. */
  private final int shift;

  private final OrderedMap<byte[], Long> words;
  private final TupleClass entryClass;
  private final Evaluator apply;
  private final Encoder scratch = new Encoder();

  /** What has been noted: the number of a word and then its bits. A word may be there twice. */
  private long[] noted = new long[2 * Long.SIZE];

  private int end;

  /** By a hash of its number, where a word was last noted. That may be out of date. */
  private final int[] recent = new int[1 << RECENT_BITS];

  ValueBitmaps(OperatorContext context, int number, Folding.ValueSet set) {
    column = set.column();
    isNullable = context.inputs().get(0).slot(column).isNullable();
    filters = set.filters().stream().mapToInt(Integer::intValue).toArray();
    shift = Integer.numberOfTrailingZeros(Integer.highestOneBit(Long.SIZE / filters.length));
    words = OrderedMap.register(context.step(), "bitmap." + number, SortKeys.CODEC, Codec.LONG);
    entryClass = TupleClass.of(set.entry());
    apply = context.linker().link(set.apply());
  }

  static boolean suits(Folding.ValueSet set) {
    return set.isOnlyCounted()
        && set.entry().slot(0).type().isLong()
        && set.filters().size() <= Long.SIZE;
  }

  @Override
  public void reset() {
    end = 0;
  }

  @Override
  public void note(Tuple row) {
    if (isNullable && row.get(column) == null) {
      return;
    }
    long value = row.getLong(column);
    long bit = 1L << (value & ((1 << shift) - 1));
    long bits = 0;
    for (int i = 0; i < filters.length; i++) {
      bits |= (filters[i] < 0 ? bit : row.getLong(filters[i]) * bit) << (i << shift);
    }
    int place = placeOf(value >> shift);
    noted[place + 1] |= bits;
  }

  @Override
  public Tuple store(Tuple state, long window) {
    long[] counts = new long[filters.length];
    long ofOneFilter = -1L >>> (Long.SIZE - (1 << shift));
    boolean hasGrown = false;
    for (int place = 0; place < end; place += 2) {
      byte[] key = keyOf(window, noted[place]);
      long before = words.get(key).orElse(0L);
      long gained = noted[place + 1] & ~before;
      if (gained != 0) {
        words.put(key, before | gained);
        hasGrown = true;
        for (int i = 0; i < counts.length; i++) {
          counts[i] += Long.bitCount((gained >>> (i << shift)) & ofOneFilter);
        }
      }
    }
    reset();
    if (!hasGrown) {
      return state;
    }
    Object[] entry = new Object[counts.length + 1];
    Arrays.setAll(entry, i -> i == 0 ? 0L : counts[i - 1]);
    return apply.tuple(state, entryClass.create(entry), 1);
  }

  @Override
  public void forget(long window) {
    scratch.reset();
    scratch.writeLong(window);
    byte[] first = scratch.toByteArray();
    // The last byte of a varint has its top bit clear, so it can be raised.
    byte[] beyond = first.clone();
    beyond[beyond.length - 1]++;
    words.entries(first, beyond).forEach(entry -> words.delete(entry.getKey()));
  }

  private int placeOf(long word) {
    int hash = (int) ((word * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
    if (recent[hash] >= end || noted[recent[hash]] != word) {
      noted = end == noted.length ? Arrays.copyOf(noted, 2 * end) : noted;
      recent[hash] = end;
      noted[end++] = word;
      noted[end++] = 0;
    }
    return recent[hash];
  }

  /**
   * Ids mostly rise, and then their words are appended. Keys that differ early are found faster.
   */
  private byte[] keyOf(long window, long word) {
    scratch.reset();
    scratch.writeLong(window);
    SortKeys.writeNumber(word, scratch);
    return scratch.toByteArray();
  }
}
