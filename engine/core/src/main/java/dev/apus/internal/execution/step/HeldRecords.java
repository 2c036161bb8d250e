package dev.apus.internal.execution.step;

import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.model.graph.HeldRecord;
import dev.apus.internal.model.graph.SourcePosition;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.internal.model.state.TimerSet;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * The records of a look-up that wait for its table. They wait in state in a drain, and where a full
 * lane would stop a sender that a table needs too.
 */
final class HeldRecords {
  /** Recorded releases are replayed, so this can never change. */
  private static final int RECORDS_PER_RELEASE = 256;

  private final StepContext context;
  private final OrderedMap<byte[], HeldRecord> records;
  private final TimerSet keysToRelease;

  HeldRecords(StepContext context, OrderedMap<byte[], HeldRecord> records) {
    this.context = context;
    this.records = records;
    keysToRelease = context.access.timers(TimerKind.HELD);
  }

  /** Stands in for the handler of the current record. */
  void hold(Object record) {
    RecordMetadata causes = context.work.causes;
    records.put(
        nextKey(),
        new HeldRecord(
            record,
            causes.time(context.cause),
            causes.isLate(context.cause),
            context.position(),
            context.input.id(context.index)));
    keysToRelease.set(0);
  }

  /** Moves the current key's oldest records to the end of an input, as if they had just come. */
  void releaseTo(RecordColumns input) {
    context.access.allow(StateAccess.Mode.WRITE);
    List<Map.Entry<byte[], HeldRecord>> oldest = records.from(null, RECORDS_PER_RELEASE);
    for (Map.Entry<byte[], HeldRecord> entry : oldest) {
      HeldRecord held = entry.getValue();
      SourcePosition from = held.position();
      input.add(
          held.record(),
          context.work.causes.add(held.time(), held.isLate(), from.partition(), from.offset()));
      input.identify(held::id);
      records.remove(entry.getKey());
    }
    if (records.isEmpty()) {
      keysToRelease.cancel(0);
    }
    context.access.commit();
  }

  private byte[] nextKey() {
    Map.Entry<byte[], ?> last = records.last();
    long number = last == null ? 0 : ByteBuffer.wrap(last.getKey()).getLong() + 1;
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }
}
