package dev.apus.sql;

import dev.apus.DataStream;
import java.util.List;
import java.util.Optional;

/** A table whose columns are known only at run time, such as a file that a user names. */
public interface RowSource {
  List<Column> columns();

  /**
   * Adds a source to the pipeline. It is called once for each query that reads the table.
   *
   * @param wanted the columns that each row is to have, in this order. There is at least one
   * @param time if there is one, it is among those, and the stream's watermarks must follow it
   */
  DataStream<Row> open(List<Column> wanted, Optional<Column> time);
}
