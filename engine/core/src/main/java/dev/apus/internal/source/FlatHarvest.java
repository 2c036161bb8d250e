package dev.apus.internal.source;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import dev.apus.internal.step.Chain;
import dev.apus.internal.step.Records;
import java.lang.invoke.MethodHandles;

/**
 * Packs each record as it is read, so that it need never be an object. Each {@link FlatLayout} has
 * a {@link Templates copy} of this.
 */
final class FlatHarvest extends Harvest {
  private static final FlatLayout LAYOUT =
      requireNonNull(Templates.layoutOf(MethodHandles.lookup()));

  private final Records records;
  private long[] words = {};

  FlatHarvest(String step, Chain chain, Records records, Codec<Object> codec) {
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
