package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.function.Timers;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * See {@link Operator.BucketAggregate}. Rows are only appended, and merged whenever they have
 * doubled, so a bucket stays within about twice the size of its groups.
 */
final class BucketAggregateOperator {
  /** So few rows are not worth merging before their window closes. */
  private static final int FEW_ROWS = 512;

  private final OperatorContext context;
  private final Operator.BucketAggregate windows;
  private final Evaluator merge;
  private final ListState<Tuple> rows;

  /** How many the rows were when they were last merged. */
  private final ValueState<Integer> merged;

  private final Timers timers;

  BucketAggregateOperator(OperatorContext context, Operator.BucketAggregate windows) {
    this.context = context;
    this.windows = windows;
    merge = context.linker().link(windows.merge());
    rows = context.step().register(States.list("rows", context.tuples(0)));
    merged = context.value("merged", Codec.INT);
    timers = context.step().timers();
  }

  void setUp() {
    context.onRun(this::take);
    context.wiring().takeLongTurns();
    context.step().onTimer(timer -> close());
  }

  private void take(KeyRun run) {
    List<Tuple> added = new ArrayList<>(run.size());
    for (int i = 0; i < run.size(); i++) {
      Tuple row = context.timely(run, i, late -> late.getLong(windows.columns()));
      if (row != null) {
        added.add(row);
      }
    }
    if (!added.isEmpty() && rows.isEmpty()) {
      timers.set(
          TimeDomain.EVENT_TIME,
          windows.end().closing(added.get(0).getLong(windows.end().column())));
    }
    rows.addAll(added);
    if (rows.size() > 2L * merged.orElse(0) + FEW_ROWS) {
      rows.set(groups());
      merged.set(rows.size());
    }
  }

  private void close() {
    for (Tuple group : groups()) {
      context.out().emit(group, null, 0, 1);
    }
    rows.clear();
    merged.clear();
  }

  private List<Tuple> groups() {
    RowGroups groups = new RowGroups(windows.columns());
    for (Tuple row : rows.get()) {
      int known = groups.size();
      int group = groups.numberOf(row);
      if (group < known) {
        groups.setRow(group, merge.tuple(groups.row(group), row, 1));
      }
    }
    return groups.rows();
  }
}
