package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Tuple;
import java.util.List;

/** See {@link Operator.Steady}. */
final class SteadyOperator {
  private SteadyOperator() {}

  static void setUp(OperatorContext context) {
    FewRows owned = new FewRows(context.step(), "owned", context.inputs().get(0));
    FewRows answers = new FewRows(context.step(), "answers", context.inputs().get(1));
    FewRows shown = new FewRows(context.step(), "shown", context.inputs().get(1));
    context.onRun(
        run -> {
          owned.add(OperatorContext.rowsOf(run, 0));
          answers.add(OperatorContext.rowsOf(run, 1));
          boolean isOwned = !owned.present().isEmpty();
          List<Tuple> next = isOwned ? answers.present() : List.of();
          if (!isOwned || !next.isEmpty()) {
            shown.present().forEach(row -> context.out().emit(row, null, 0, -row.weight));
            next.forEach(row -> context.out().emit(row, null, 0, row.weight));
            shown.set(next);
          }
        });
  }
}
