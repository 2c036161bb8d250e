package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Linker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.Folding;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Folding}. */
final class Folder {
  final TupleClass states;

  /** The state of no rows. */
  final Tuple empty;

  private final Linker linker;
  private final Folding folding;
  private final Evaluator add;
  private final DistinctValues[] sets;
  private @Nullable Evaluator merge;

  Folder(OperatorContext context, Folding folding) {
    this.folding = folding;
    linker = context.linker();
    states = TupleClass.of(folding.state());
    empty = states.zero();
    add = linker.link(folding.add());
    sets = new DistinctValues[folding.sets().size()];
    Arrays.setAll(sets, i -> DistinctValues.of(context, i, folding.sets().get(i), states));
  }

  static long rowsIn(Tuple state) {
    return state.getLong(0);
  }

  /** How many rows one of the input stands for. */
  long rowsOf(Tuple row) {
    return rowsIn(add.tuple(empty, row, 1));
  }

  /** Begins a call. */
  void reset() {
    for (DistinctValues set : sets) {
      set.reset();
    }
  }

  /** The result is complete only once it has been through {@link #finish}. */
  Tuple add(Tuple state, Tuple row) {
    for (DistinctValues set : sets) {
      set.note(row);
    }
    return add.tuple(state, row, row.weight);
  }

  Tuple finish(Tuple state, long window) {
    Tuple next = state;
    for (DistinctValues set : sets) {
      next = set.store(next, window);
    }
    return next;
  }

  void forget(long window) {
    for (DistinctValues set : sets) {
      set.forget(window);
    }
  }

  Tuple merge(Tuple earlier, Tuple later) {
    if (rowsIn(earlier) == 0 || rowsIn(later) == 0) {
      return rowsIn(later) == 0 ? earlier : later;
    }
    merge = merge == null ? linker.link(folding.merge()) : merge;
    return merge.tuple(earlier, later, 1);
  }
}
