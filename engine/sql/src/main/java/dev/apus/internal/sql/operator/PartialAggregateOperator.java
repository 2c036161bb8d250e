package dev.apus.internal.sql.operator;

import dev.apus.internal.model.graph.Reducer;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Linker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.Operator;
import java.util.ArrayList;
import java.util.List;

/** See {@link Operator.PartialAggregate}. */
public final class PartialAggregateOperator implements Reducer {
  private final RowGroups groups;
  private final List<Tuple> states = new ArrayList<>();
  private final Tuple empty;
  private final Evaluator add;
  private final RowCollector out;

  public PartialAggregateOperator(
      Operator.PartialAggregate partial, Linker linker, RowCollector out) {
    this.out = out;
    groups = new RowGroups(partial.columns());
    empty = TupleClass.of(partial.folding().state()).zero();
    add = linker.link(partial.folding().add());
  }

  @Override
  public int add(Object record) {
    Tuple row = (Tuple) record;
    int group = groups.numberOf(row);
    if (group == states.size()) {
      states.add(empty);
    }
    states.set(group, add.tuple(states.get(group), row, row.weight));
    return group;
  }

  @Override
  public int rows() {
    return groups.size();
  }

  @Override
  public void emit(int group) {
    if (!states.get(group).equals(empty)) {
      out.emit(groups.row(group), states.get(group), 0, 1);
    }
  }

  @Override
  public void clear() {
    groups.clear();
    states.clear();
  }
}
