package dev.apus.sqlconsole;

import dev.apus.Change;
import dev.apus.connector.Sink;
import dev.apus.files.RowShape;
import dev.apus.sql.Row;

/** Where a result goes in place of files. */
interface Destination {
  /** What must stay the same while a job lives. It has no address, and so no secret. */
  String identity();

  /** Adds each row. */
  Sink<Row, ?> appending(RowShape<Row> rows);

  /** Keeps one row for each key. */
  Sink<? super Change<Row, Row>, ?> mirroring(RowShape<Row> keys, RowShape<Row> rows);
}
