package dev.apus.sqlconsole;

import dev.apus.codec.Codec;
import dev.apus.files.FileColumn;
import dev.apus.files.RowShape;
import dev.apus.sql.Column;
import dev.apus.sql.Row;
import java.util.List;

/** SQL's rows as the connectors see them. */
final class RowShapes {
  private RowShapes() {}

  /** For writing. Any values that a row has beyond the columns are left out. */
  static RowShape<Row> of(List<Column> columns, Codec<Row> codec) {
    return shape(
        codec,
        columns.stream().map(column -> FileColumn.of(column.path(), column.type())).toList());
  }

  /** For reading. */
  static RowShape<Row> of(List<Column> columns, List<FileColumn> read) {
    return shape(Row.codec(columns), read);
  }

  private static RowShape<Row> shape(Codec<Row> codec, List<FileColumn> columns) {
    return new RowShape<>(Row.class, codec, columns, Row::of, Row::get);
  }
}
