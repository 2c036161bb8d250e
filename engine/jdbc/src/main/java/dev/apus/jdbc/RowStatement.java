package dev.apus.jdbc;

import dev.apus.ApusException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The insert or upsert of a row's fields. Names are the table's own, and values are bound. */
final class RowStatement<R> implements RowOperation.Maker<R> {
  private final String table;
  private final List<RowField<R>> fields;
  private final List<String> key;
  private final List<RowField<R>> keyFields;

  RowStatement(String table, List<RowField<R>> fields, List<String> key) {
    this.table = OwnStatements.tableName(table);
    this.fields = fields;
    this.key = key;
    List<String> names = fields.stream().map(RowField::name).toList();
    keyFields = key.stream().map(name -> fields.get(names.indexOf(name))).toList();
  }

  @Override
  public RowOperation<R> in(Connection connection) throws SQLException {
    Dialect dialect = Dialect.of(connection);
    fields.forEach(field -> checkType(field, dialect));
    List<TableColumn> existing = columnsIn(connection, dialect);
    Function<String, String> columnOf = quotedColumns(connection, existing);
    List<String> columns = fields.stream().map(RowField::name).map(columnOf).toList();
    String sql =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                table,
                String.join(", ", columns),
                String.join(", ", Collections.nCopies(columns.size(), "?")));
    if (!key.isEmpty()) {
      List<String> keys = key.stream().map(columnOf).toList();
      String updates =
          columns.stream()
              .filter(column -> !keys.contains(column))
              .map(column -> column + " = excluded." + column)
              .collect(Collectors.joining(", "));
      sql +=
          " ON CONFLICT ("
              + String.join(", ", keys)
              + ") DO "
              + (updates.isEmpty() ? "NOTHING" : "UPDATE SET " + updates);
    }
    List<TableColumn> targets =
        fields.stream().map(field -> columnFor(field.name(), existing)).toList();
    return new RowOperation<>(
        sql,
        (record, statement) -> bind(record, fields, statement, targets),
        key.isEmpty() ? Optional.empty() : Optional.of(this::keyOf));
  }

  /** The deletion of the row that has a record's key. */
  RowOperation<R> deletionIn(Connection connection) throws SQLException {
    List<TableColumn> existing = columnsIn(connection, Dialect.of(connection));
    String sql =
        key.stream()
            .map(quotedColumns(connection, existing))
            .collect(Collectors.joining(" = ? AND ", "DELETE FROM " + table + " WHERE ", " = ?"));
    List<TableColumn> targets = key.stream().map(name -> columnFor(name, existing)).toList();
    return new RowOperation<>(
        sql, (record, statement) -> bind(record, keyFields, statement, targets), Optional.empty());
  }

  /** The values of the key's components, in the order in which they were named. */
  List<@Nullable Object> keyValuesOf(R record) {
    List<@Nullable Object> values = new ArrayList<>();
    keyFields.forEach(field -> values.add(field.value().apply(record)));
    return values;
  }

  private Function<String, String> quotedColumns(Connection connection, List<TableColumn> existing)
      throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    return name -> quote + columnFor(name, existing).name().replace(quote, quote + quote) + quote;
  }

  /** PostgreSQL takes a map as an hstore, and SQLite takes anything as its text. */
  private void checkType(RowField<R> field, Dialect dialect) {
    Class<?> type = field.type();
    boolean isComposite =
        type.isRecord()
            || (type.isInterface() && type.isSealed())
            || Collection.class.isAssignableFrom(type)
            || (Map.class.isAssignableFrom(type) && dialect != Dialect.POSTGRES);
    if (isComposite && dialect != Dialect.SQLITE) {
      throw new ApusException(
          "'%s' is a %s, which no column of table %s takes. Map it to plain values or an array first, or use Jdbc.execute."
              .formatted(field.name(), type.getSimpleName(), table));
    }
  }

  private List<TableColumn> columnsIn(Connection connection, Dialect dialect) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
      ResultSetMetaData shape = none.getMetaData();
      List<TableColumn> columns = new ArrayList<>();
      for (int column = 1; column <= shape.getColumnCount(); column++) {
        columns.add(
            new TableColumn(shape.getColumnName(column), shape.getColumnType(column), dialect));
      }
      return columns;
    }
  }

  private TableColumn columnFor(String component, List<TableColumn> columns) {
    List<String> existing = columns.stream().map(TableColumn::name).toList();
    List<String> matches =
        existing.contains(component)
            ? List.of(component)
            : existing.stream()
                .filter(
                    column -> column.replace("_", "").equalsIgnoreCase(component.replace("_", "")))
                .toList();
    if (matches.size() != 1) {
      throw new ApusException(
          "Table %s has %s column for '%s'. Its columns are: %s. Rename one, or use Jdbc.execute."
              .formatted(
                  table,
                  matches.isEmpty() ? "no" : "more than one",
                  component,
                  String.join(", ", existing)));
    }
    return columns.get(existing.indexOf(matches.get(0)));
  }

  private void bind(
      R record, List<RowField<R>> bound, PreparedStatement statement, List<TableColumn> columns)
      throws SQLException {
    for (int i = 0; i < bound.size(); i++) {
      columns.get(i).bind(statement, i + 1, bound.get(i).value().apply(record));
    }
  }

  /** In a unique index, a null equals nothing. */
  private Object keyOf(R record) {
    List<Object> values = new ArrayList<>();
    for (Object value : keyValuesOf(record)) {
      if (value == null) {
        return new Object();
      }
      values.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
    }
    return values;
  }
}
