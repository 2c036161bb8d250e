package dev.apus.internal.sql.physical;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Lists;
import java.util.List;

/**
 * The columns of some rows.
 *
 * @param isWeighted whether the rows may be taken back, and so each has a weight
 */
public record RowLayout(List<Slot> slots, boolean isWeighted) {
  public record Slot(SqlType type, boolean isNullable) {}

  public static final RowLayout NONE = new RowLayout(List.of(), /* isWeighted= */ false);

  public int size() {
    return slots.size();
  }

  public Slot slot(int index) {
    return slots.get(index);
  }

  /** That of the keys of some inputs, which are their first columns. */
  public static RowLayout keysOf(List<RowLayout> inputs, int count) {
    RowLayout keys =
        inputs.stream()
            .map(input -> new RowLayout(input.slots.subList(0, count), input.isWeighted))
            .reduce(RowLayout::admitting)
            .orElseThrow();
    return keys.weighted(false);
  }

  public RowLayout weighted(boolean hasWeights) {
    return new RowLayout(slots, hasWeights);
  }

  /** One that also has room for the rows of another with the same types. */
  public RowLayout admitting(RowLayout other) {
    return new RowLayout(
        Lists.zip(slots, other.slots, (a, b) -> new Slot(a.type, a.isNullable || b.isNullable)),
        isWeighted || other.isWeighted);
  }
}
