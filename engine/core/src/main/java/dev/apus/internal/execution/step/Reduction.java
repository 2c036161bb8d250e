package dev.apus.internal.execution.step;

import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.model.graph.Reducer;
import dev.apus.internal.model.graph.Reducing;
import java.util.Arrays;

/** Runs a {@link Reducer} over a unit's records, in however many slices those come. */
final class Reduction {
  /** A replay depends on this, since a reducer that is full emits its groups and begins again. */
  private static final int MAX_ROWS = 1 << 14;

  private final StepContext context;
  private final Reducing step;
  private final Reducer reducer;
  private final RecordMetadata causes;

  /** For each group, the cause of its latest record. */
  private int[] latest = new int[16];

  private int groups;

  Reduction(StepContext context, Reducing step) {
    this.context = context;
    this.step = step;
    reducer = step.reducer;
    causes = context.work.causes;
  }

  void take(RecordColumns records, int from, int to) {
    for (int index = from; index < to; index++) {
      int cause = records.causes[index];
      if (causes.isLate(cause)) {
        // Its receiver may have to leave it out.
        context.beginCall(index, cause);
        step.handle(records.value(index));
      } else {
        add(records.value(index), cause);
      }
    }
  }

  int rows() {
    return reducer.rows();
  }

  void emitAll() {
    for (int group = 0; group < groups; group++) {
      context.beginCall(StepContext.NO_RECORD, latest[group]);
      reducer.emit(group);
    }
    clear();
  }

  void clear() {
    if (groups > 0) {
      groups = 0;
      reducer.clear();
    }
  }

  private void add(Object record, int cause) {
    int group = reducer.add(record);
    if (group == groups) {
      latest = groups == latest.length ? Arrays.copyOf(latest, 2 * groups) : latest;
      latest[groups++] = cause;
    } else if (causes.time(cause) > causes.time(latest[group])) {
      latest[group] = cause;
    }
    if (reducer.rows() >= MAX_ROWS) {
      emitAll();
    }
  }
}
