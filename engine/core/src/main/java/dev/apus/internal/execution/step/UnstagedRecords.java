package dev.apus.internal.execution.step;

import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.column.Selection;
import dev.apus.internal.sharding.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A copy of what a fused sink has been given in the open epoch, so that a writer which fails can be
 * replaced without loading the stage's state again. A large epoch is not worth its copy.
 */
public final class UnstagedRecords {
  private static final int MAX_RECORDS = 1 << 15;

  private final boolean withIds;
  private final boolean withPositions;
  private final List<Rows> parts = new ArrayList<>();
  private long count;

  public UnstagedRecords(boolean withIds, boolean withPositions) {
    this.withIds = withIds;
    this.withPositions = withPositions;
  }

  public boolean isWhole() {
    return count <= MAX_RECORDS;
  }

  public void add(RecordColumns records, RecordMetadata causes) {
    count += records.size;
    if (!isWhole()) {
      parts.clear();
      return;
    }
    Selection all = new Selection(null, 0, records.size);
    parts.add(
        new Rows(
            records.values.pick(all),
            null,
            null,
            null,
            null,
            withPositions
                ? causes.positions.pick(new Selection(records.causes, 0, records.size))
                : null,
            withIds && records.ids != null ? all.of(records.ids) : null));
  }

  public void forEach(BiConsumer<RecordColumns, RecordMetadata> action) {
    for (Rows part : parts) {
      RecordColumns records = RecordColumns.ofBatches(withIds);
      RecordMetadata causes = new RecordMetadata();
      records.addAll(part, causes.addAll(part));
      action.accept(records, causes);
    }
  }

  public void clear() {
    parts.clear();
    count = 0;
  }
}
