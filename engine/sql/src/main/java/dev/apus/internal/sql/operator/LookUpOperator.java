package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;

import dev.apus.function.Handler;
import dev.apus.internal.model.graph.Projecting;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.SortColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * See {@link Operator.LookUp}. At each start, the left rows first wait for the table to load. An
 * update comes as the new row and then the removal of the old one, so a left row that comes between
 * those is given only one of the rows with one primary key.
 */
final class LookUpOperator {

  private final OperatorContext context;
  private final Operator.LookUp lookUp;
  private final JoinRules rules;

  LookUpOperator(OperatorContext context, Operator.LookUp lookUp) {
    this.context = context;
    this.lookUp = lookUp;
    rules = new JoinRules(context, JoinKind.LEFT, List.of(), lookUp.condition());
  }

  void setUp() {
    context.wiring().awaitTable(context.tuples(LEFT));
    if (lookUp.restOfKey().equals(Optional.of(0))) {
      byPrimaryKey();
    } else {
      amongMany();
    }
  }

  private void byPrimaryKey() {
    NewestRow table = new NewestRow(context, RIGHT);
    context.onRow(RIGHT, table::add);
    Handler<Tuple> join =
        row -> {
          Tuple found = table.orNull();
          rules.judge(LEFT, row, found != null && rules.pair(LEFT, row, found, 1), 1);
        };
    context.onRow(LEFT, join, program -> () -> pairingWith(table.orNull(), program));
  }

  private Projecting.Projection pairingWith(@Nullable Tuple found, Evaluator program) {
    return (row, eventTime, now) -> {
      boolean hasPartner = found != null && rules.arePartners((Tuple) row, found);
      return program.apply(row, hasPartner ? found : null, hasPartner ? 1 : 0, 1);
    };
  }

  private void amongMany() {
    List<SortColumn> rest =
        IntStream.range(0, lookUp.restOfKey().orElse(0))
            .mapToObj(i -> SortColumn.ascending(lookUp.keys() + i))
            .toList();
    RowOrder order = new RowOrder(context.inputs().get(RIGHT), rest);
    SortedRows table = new SortedRows(context, "table", RIGHT, rest);
    context.onRow(RIGHT, table::add);
    context.onRow(
        LEFT,
        row -> {
          boolean hasPartner = false;
          Tuple previous = null;
          for (StoredRow other : Lists.filter(table.all(), each -> each.weight() > 0)) {
            if (rest.isEmpty() || previous == null || order.compare(previous, other.row()) != 0) {
              hasPartner |= rules.pair(LEFT, row, other.row(), other.weight());
            }
            previous = other.row();
          }
          rules.judge(LEFT, row, hasPartner, 1);
        });
  }
}
