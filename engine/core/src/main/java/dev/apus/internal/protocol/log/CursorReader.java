package dev.apus.internal.protocol.log;

import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.internal.model.log.LogPosition;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * A log's records for a source.
 *
 * @param mayRead if it refuses a record, the reader has caught up for now
 * @param onRead takes the index of the next record, after each read
 */
public record CursorReader<T>(
    LogCursor cursor,
    LogRecordDecoder<T> items,
    boolean following,
    Predicate<LogCursor.Item> mayRead,
    LongConsumer onRead)
    implements SourceReader<T, LogPosition> {
  @Override
  public Status read(SourceOutput<T> out) {
    Status status = Status.MORE;
    while (status == Status.MORE && out.wantsMore()) {
      LogCursor.Item item = cursor.peek();
      if (item != null && mayRead.test(item)) {
        cursor.next();
        out.emit(items.read(item), item.offset());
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
