package dev.apus.sqlconsole;

import dev.apus.Change;
import dev.apus.connector.Sink;
import dev.apus.files.RowShape;
import dev.apus.jdbc.Jdbc;
import dev.apus.sql.Row;
import java.util.List;

/** A table of a database, which has a column for each of the result's. */
record DatabaseDestination(Jdbc database, String table) implements Destination {
  @Override
  public String identity() {
    return "table " + table;
  }

  @Override
  public Sink<Row, ?> appending(RowShape<Row> rows) {
    return database.insertColumns(table, rows.codec(), namesOf(rows), Row::get);
  }

  @Override
  public Sink<Change<?, Row>, ?> mirroring(RowShape<Row> keys, RowShape<Row> rows) {
    return database.mirrorColumns(table, rows.codec(), namesOf(rows), Row::get, namesOf(keys));
  }

  private static List<String> namesOf(RowShape<Row> shape) {
    return shape.columns().stream().map(column -> String.join("_", column.path())).toList();
  }
}
