package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.Folding;

/** A {@link Folding.ValueSet} of the current key. */
interface DistinctValues {
  static DistinctValues of(
      OperatorContext context, int number, Folding.ValueSet set, TupleClass states) {
    return !context.inputs().get(0).isWeighted() && ValueBitmaps.suits(set)
        ? new ValueBitmaps(context, number, set)
        : new ValueCounts(context, number, set, states);
  }

  /** Forgets what was noted and not stored, as by a call that failed. */
  void reset();

  void note(Tuple row);

  /** Stores what was noted under a window, and returns the state that follows from it. */
  Tuple store(Tuple state, long window);

  void forget(long window);
}
