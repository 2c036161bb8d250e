package dev.apus.internal.sql.operator;

import dev.apus.internal.model.state.ValueHandle;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.physical.Operator;

/** See {@link Operator.Latest}. Of a run, only the last row matters. */
final class LatestOperator {
  private LatestOperator() {}

  static void setUp(OperatorContext context, Operator.Latest latest) {
    ValueHandle<Tuple> stored = context.value("row", context.tuples(0));
    context.onRun(
        run -> {
          Tuple before = stored.orNull();
          Tuple after = (Tuple) run.get(run.size() - 1);
          if (before != null) {
            context.out().emit(before, null, 0, -1);
          }
          if (Boolean.TRUE.equals(after.get(latest.keys()))) {
            stored.clear();
          } else {
            stored.set(after);
            context.out().emit(after, null, 0, 1);
          }
        });
  }
}
