package dev.apus.internal.execution.step;

import dev.apus.codec.Codec;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.graph.StepInput;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** See {@link KeyRun}. One is moved from run to run of a turn's sorted records. */
final class TurnRun implements KeyRun {
  private final StepContext context;
  private final RecordColumns records;

  /** By input. Null if no record needs a copy. */
  private final @Nullable List<Codec<Object>> mutable;

  private byte[] inputs = {};
  private int from;
  private int to;

  TurnRun(StepContext context, RecordColumns records) {
    this.context = context;
    this.records = records;
    List<Codec<Object>> codecs = context.step.inputs().stream().map(StepInput::codec).toList();
    mutable = codecs.stream().allMatch(Codec::isImmutable) ? null : codecs;
  }

  void moveTo(int first, int end, byte[] inputOfRecord) {
    from = first;
    to = end;
    inputs = inputOfRecord;
  }

  int last() {
    return to - 1;
  }

  @Override
  public int size() {
    return to - from;
  }

  @Override
  public int inputOf(int index) {
    return inputs[from + index];
  }

  @Override
  public Object get(int index) {
    Object value = records.value(from + index);
    return mutable == null ? value : mutable.get(inputOf(index)).copy(value);
  }

  @Override
  public boolean isLate(int index) {
    return context.isLate(records.causes[from + index]);
  }

  @Override
  public long latestTime() {
    return Arrays.stream(records.causes, from, to).mapToLong(context::timeOf).max().orElseThrow();
  }
}
