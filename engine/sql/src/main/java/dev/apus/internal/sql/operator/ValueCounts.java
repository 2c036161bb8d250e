package dev.apus.internal.sql.operator;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.Folding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values with their counts, in their order. A run is first counted in memory, so a value that it
 * has many times is looked up once.
 */
final class ValueCounts implements DistinctValues {
  private static final int EXTREMES_PER_READ = 8;

  private final Folding.ValueSet set;
  private final int[] filters;
  private final boolean takesBack;
  private final OrderedMap<byte[], Tuple> entries;
  private final TupleClass entryClass;
  private final TupleClass stateClass;
  private final Evaluator apply;
  private final Encoder scratch = new Encoder();
  private Map<Object, long[]> noted = new LinkedHashMap<>();

  ValueCounts(OperatorContext context, int number, Folding.ValueSet set, TupleClass stateClass) {
    this.set = set;
    this.stateClass = stateClass;
    filters = set.filters().stream().mapToInt(Integer::intValue).toArray();
    takesBack = context.inputs().get(0).isWeighted();
    entryClass = TupleClass.of(set.entry());
    entries = OrderedMap.register(context.step(), "values." + number, SortKeys.CODEC, entryClass);
    apply = context.linker().link(set.apply());
  }

  @Override
  public void reset() {
    if (!noted.isEmpty()) {
      noted = new LinkedHashMap<>();
    }
  }

  @Override
  public void note(Tuple row) {
    Object value = row.get(set.column());
    if (value == null) {
      return;
    }
    long[] counts = noted.get(value);
    if (counts == null) {
      counts = new long[filters.length];
      noted.put(value, counts);
    }
    for (int i = 0; i < filters.length; i++) {
      if (filters[i] < 0 || Boolean.TRUE.equals(row.get(filters[i]))) {
        counts[i] += row.weight;
      }
    }
  }

  @Override
  public Tuple store(Tuple state, long window) {
    if (noted.isEmpty()) {
      return state;
    }
    Tuple next = state;
    for (Map.Entry<Object, long[]> counted : noted.entrySet()) {
      next = store(next, keyOf(window, counted.getKey()), counted.getKey(), counted.getValue());
    }
    reset();
    return set.least() < 0 && set.greatest() < 0 ? next : withExtremes(next);
  }

  @Override
  public void forget(long window) {
    entries
        .entries(keyOf(window, null), keyOf(window + 1, null))
        .forEach(entry -> entries.delete(entry.getKey()));
  }

  private Tuple store(Tuple state, byte[] key, Object value, long[] added) {
    Tuple before = entries.get(key).orElse(null);
    Object[] counts = new Object[added.length + 1];
    Object[] turns = new Object[added.length + 1];
    counts[0] = before == null ? value : requireNonNull(before.get(0));
    turns[0] = counts[0];
    boolean isEmpty = true;
    boolean hasTurned = false;
    for (int i = 0; i < added.length; i++) {
      long old = before == null ? 0 : before.getLong(i + 1);
      long count = takesBack ? old + added[i] : Math.min(1, old + added[i]);
      counts[i + 1] = count;
      turns[i + 1] = (count > 0 ? 1L : 0L) - (old > 0 ? 1L : 0L);
      isEmpty &= count == 0;
      hasTurned |= (count > 0) != (old > 0);
    }
    if (isEmpty) {
      entries.remove(key);
    } else if (takesBack || hasTurned) {
      entries.put(key, entryClass.create(counts));
    }
    return hasTurned ? apply.tuple(state, entryClass.create(turns), 1) : state;
  }

  /** Extremes need a set only where rows go, and there it is in no window. */
  private Tuple withExtremes(Tuple state) {
    @Nullable Object[] values = stateClass.valuesOf(state);
    if (set.least() >= 0) {
      values[set.least()] = least();
    }
    if (set.greatest() >= 0) {
      values[set.greatest()] = greatest();
    }
    return stateClass.create(values);
  }

  private @Nullable Object least() {
    for (int limit = 1; ; limit *= EXTREMES_PER_READ) {
      List<Map.Entry<byte[], Tuple>> first = entries.from(null, limit);
      for (Map.Entry<byte[], Tuple> entry : first) {
        if (entry.getValue().getLong(1) > 0) {
          return entry.getValue().get(0);
        }
      }
      if (first.size() < limit) {
        return null;
      }
    }
  }

  private @Nullable Object greatest() {
    Map.Entry<byte[], Tuple> entry = entries.last();
    while (entry != null && entry.getValue().getLong(1) <= 0) {
      entry = entries.before(entry.getKey());
    }
    return entry == null ? null : entry.getValue().get(0);
  }

  private byte[] keyOf(long window, @Nullable Object value) {
    scratch.reset();
    SortKeys.write(window, /* isDescending= */ false, scratch);
    RowOrder.write(value, /* isDescending= */ false, scratch);
    return scratch.toByteArray();
  }
}
