package dev.apus.internal.protocol.migration;

import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.PendingChanges;
import dev.apus.internal.execution.store.StateDelta;
import dev.apus.internal.sharding.KeyGroups;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/**
 * Shares changes out among the subtasks of a new generation, and passes them on as records fill.
 */
final class KeyedChanges {
  /** Keys come in any order, so every subtask has a record under way. */
  private static final int ALL_RECORDS_BYTES = 16 << 20;

  private static final int MIN_RECORD_BYTES = 128 << 10;
  private static final int MAX_RECORD_BYTES = 1 << 20;

  private final KeyGroups keyGroups;
  private final ObjIntConsumer<StateDelta> records;
  private final List<PendingChanges> pending;
  private final int recordBytes;

  KeyedChanges(
      StateAccess access,
      CellFormat format,
      KeyGroups keyGroups,
      int subtasks,
      ObjIntConsumer<StateDelta> records) {
    this.keyGroups = keyGroups;
    this.records = records;
    pending = Stream.generate(() -> new PendingChanges(access, format)).limit(subtasks).toList();
    recordBytes =
        Math.max(MIN_RECORD_BYTES, Math.min(MAX_RECORD_BYTES, ALL_RECORDS_BYTES / subtasks));
  }

  /** Where a key's next change goes. */
  PendingChanges of(byte[] key) {
    int subtask = keyGroups.ownerOf(keyGroups.groupOf(key), pending.size());
    PendingChanges changes = pending.get(subtask);
    if (changes.encodedBytes() >= recordBytes) {
      passOn(subtask);
    }
    return changes;
  }

  PendingChanges ofSubtask(int subtask) {
    return pending.get(subtask);
  }

  void flush() {
    for (int subtask = 0; subtask < pending.size(); subtask++) {
      if (pending.get(subtask).encodedBytes() > 0) {
        passOn(subtask);
      }
    }
  }

  private void passOn(int subtask) {
    records.accept(StateDelta.of(pending.get(subtask).take()), subtask);
  }
}
