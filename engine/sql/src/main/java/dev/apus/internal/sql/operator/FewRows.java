package dev.apus.internal.sql.operator;

import dev.apus.function.KeyedContext;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A few rows of the current key with their weights, which are read and written as a whole. */
public final class FewRows {
  private final ListState<Tuple> rows;
  private final TupleClass tuples;

  public FewRows(KeyedContext<?> context, String name, RowLayout layout) {
    tuples = TupleClass.of(layout.weighted(true));
    rows = context.register(States.list(name, tuples));
  }

  /** Changes with those of equal rows added up, and without any that come to nothing. */
  static List<Tuple> consolidated(List<Tuple> changes, TupleClass tuples) {
    if (changes.size() < 2) {
      return changes;
    }
    Map<Tuple, long[]> weights = new LinkedHashMap<>();
    for (Tuple change : changes) {
      weights.computeIfAbsent(change, unused -> new long[1])[0] += change.weight;
    }
    List<Tuple> sums = new ArrayList<>(weights.size());
    weights.forEach(
        (row, weight) -> {
          if (weight[0] != 0) {
            sums.add(weight[0] == row.weight ? row : tuples.withWeight(row, weight[0]));
          }
        });
    return sums;
  }

  /** Those that are really there. */
  public List<Tuple> present() {
    List<Tuple> all = rows.get();
    all.removeIf(row -> row.weight < 0);
    return all;
  }

  /** The last of some rows that is really there, or null. */
  public static @Nullable Tuple newestOf(List<Tuple> rows) {
    return rows.stream().filter(row -> row.weight > 0).reduce((older, newer) -> newer).orElse(null);
  }

  List<Tuple> all() {
    return rows.get();
  }

  public void add(List<Tuple> changes) {
    if (!changes.isEmpty()) {
      set(consolidated(Lists.concat(rows.get(), changes), tuples));
    }
  }

  void set(List<Tuple> all) {
    if (all.isEmpty()) {
      rows.clear();
    } else {
      rows.set(all);
    }
  }
}
