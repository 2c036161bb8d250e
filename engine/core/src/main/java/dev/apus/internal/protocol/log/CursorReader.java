package dev.apus.internal.protocol.log;

import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.internal.model.log.LogPosition;
import java.util.function.LongConsumer;

/**
 * A log's records for a source. A record's offset is its number in the log, from 1.
 *
 * @param onRead takes the index of the next record, after each read
 */
public record CursorReader<T>(
    LogCursor cursor, LogRecordDecoder<T> items, boolean following, LongConsumer onRead)
    implements SourceReader<T, LogPosition> {
  @Override
  public Status read(SourceOutput<T> out) {
    Status status = Status.MORE;
    while (status == Status.MORE && out.wantsMore()) {
      LogCursor.Item item = cursor.next();
      if (item != null) {
        out.emit(items.read(item), item.index() + 1);
      } else {
        status = following ? Status.CAUGHT_UP : Status.END;
      }
    }
    onRead.accept(cursor.position().index());
    return status;
  }

  @Override
  public LogPosition position() {
    return cursor.position();
  }
}
