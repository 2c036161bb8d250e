package dev.apus.internal.execution.source;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.step.StepChain;
import java.lang.invoke.MethodHandles;

/**
 * Packs each record as it is read, so that it need never be an object. Each {@link FlatLayout} has
 * a {@link Templates copy} of this.
 */
final class FlatReadCollector extends ReadCollector {
  private static final FlatLayout LAYOUT =
      requireNonNull(Templates.layoutOf(MethodHandles.lookup()));

  private final RecordColumns records;
  private long[] words = {};

  FlatReadCollector(String step, StepChain chain, RecordColumns records, Codec<Object> codec) {
    super(step, chain, records, codec);
    this.records = records;
  }

  @Override
  void beginSlice(int countLimit, long byteLimit) {
    int most = (int) Math.min(countLimit, 1 + byteLimit / Long.BYTES / LAYOUT.words);
    super.beginSlice(most, byteLimit);
    words = records.wordsFor(most);
  }

  @Override
  public void emit(Object record, long offset) {
    if (rows < maxRows && !encodesAll && LAYOUT.packRow(record, words, rows)) {
      note(offset);
    } else {
      super.emit(record, offset);
    }
  }
}
