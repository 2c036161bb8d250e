package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;

import dev.apus.function.Inlet;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.physical.Operator;
import java.util.List;

/** See {@link Operator.LookUp}. At each start, the left rows first wait for the table to load. */
final class LookUpOperator {
  private LookUpOperator() {}

  static void setUp(OperatorContext context, Operator.LookUp lookUp) {
    JoinRules rules = new JoinRules(context, JoinKind.LEFT, List.of(), lookUp.condition());
    FewRows table = new FewRows(context.step(), "table", context.inputs().get(RIGHT));
    context.wiring().awaitTable(context.tuples(LEFT));
    context
        .step()
        .<Tuple>on(Inlet.named(OperatorContext.INPUTS.get(RIGHT)), row -> table.add(List.of(row)));
    context
        .step()
        .<Tuple>on(
            Inlet.named(OperatorContext.INPUTS.get(LEFT)),
            row -> {
              boolean hasPartner = false;
              for (Tuple other : table.present()) {
                hasPartner |= rules.pair(LEFT, row, other, other.weight);
              }
              rules.judge(LEFT, row, hasPartner, 1);
            });
  }
}
