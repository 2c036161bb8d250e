package dev.apus.jdbc;

import dev.apus.BadRecord;
import dev.apus.connector.SinkContext;

/** A record, and where in its source it comes from. */
record SourcedRecord<T>(SinkContext.Position from, T record) {
  /** The position of what a timer or a visit emitted. */
  static final SinkContext.Position NOWHERE = new SinkContext.Position("", 0);

  BadRecord refused(String step, String reason) {
    return new BadRecord(step, from.partition(), from.offset(), reason, String.valueOf(record));
  }
}
