package dev.apus.sql.suites;

import static java.util.Objects.requireNonNull;

import dev.apus.sql.Column;
import dev.apus.sql.Row;
import dev.apus.sql.RowSource;
import dev.apus.sql.Sql;
import dev.apus.sql.SqlInput;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A table that a test gives to a query.
 *
 * @param key empty if rows are only added. Otherwise the last column is {@value #DELETED}
 * @param isTimed whether {@value #TIME} is declared as the event time
 * @param partitions the records that its source has
 */
record InputTable(
    String name,
    List<Column> columns,
    List<String> key,
    boolean isTimed,
    List<List<Row>> partitions) {
  static final String DELETED = "deleted";
  static final String TIME = "ts";

  /** How far out of order the records of a partition may be. */
  static final Duration DELAY = Duration.ofSeconds(5);

  private static final Map<String, Class<?>> TYPES =
      Map.of(
          "BIGINT", Long.class,
          "INTEGER", Long.class,
          "DOUBLE", Double.class,
          "DECIMAL", BigDecimal.class,
          "VARCHAR", String.class,
          "BOOLEAN", Boolean.class,
          "DATE", LocalDate.class,
          "TIME", LocalTime.class,
          "TIMESTAMP", Instant.class);

  /** An empty one, from columns such as {@code id BIGINT, name VARCHAR(30)}. */
  static InputTable of(String name, String columns) {
    return of(
        name,
        Arrays.stream(columns.split(","))
            .map(column -> column.strip().split("[ (]"))
            .map(words -> Column.of(words[0], requireNonNull(TYPES.get(words[1]), words[1])))
            .toList());
  }

  static InputTable of(String name, List<Column> columns) {
    return new InputTable(name, columns, List.of(), false, List.of(List.of()));
  }

  /** The same with a primary key, and the further column that deletes a row. */
  InputTable keyedBy(String... primaryKey) {
    List<Column> all = new ArrayList<>(columns);
    all.add(Column.of(DELETED, Boolean.class));
    return new InputTable(name, all, List.of(primaryKey), isTimed, partitions);
  }

  InputTable timed() {
    return new InputTable(name, columns, key, true, partitions);
  }

  InputTable with(Row... records) {
    return with(List.of(records));
  }

  InputTable with(List<Row> records) {
    return withPartitions(List.of(records));
  }

  InputTable withPartitions(List<List<Row>> records) {
    return new InputTable(name, columns, key, isTimed, records);
  }

  boolean isChanging() {
    return !key.isEmpty();
  }

  List<Row> records() {
    return partitions.stream().flatMap(List::stream).toList();
  }

  /** The rows that are left after all records. */
  List<Row> rows() {
    if (!isChanging()) {
      return records();
    }
    int[] keys = positionsOf(key);
    Map<Row, Row> latest = new LinkedHashMap<>();
    records().forEach(record -> latest.put(Rows.project(record, keys), record));
    return latest.values().stream()
        .filter(row -> !Objects.equals(row.get(columns.size() - 1), true))
        .toList();
  }

  /** Just the wanted columns of some of its records. */
  List<Row> project(List<Row> records, List<Column> wanted) {
    int[] positions = positionsOf(wanted.stream().map(Column::name).toList());
    return records.stream().map(record -> Rows.project(record, positions)).toList();
  }

  void register(Sql sql, RowSource source) {
    SqlInput input = sql.register(name, source);
    if (isChanging()) {
      input = input.primaryKey(key.toArray(String[]::new)).deletedWhen(DELETED);
    }
    if (isTimed) {
      input.time(TIME);
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(name).append(names());
    text.append(isChanging() ? " with the key " + key : " append-only");
    text.append(isTimed ? ", timed" : "");
    for (int i = 0; i < partitions.size(); i++) {
      text.append("\n partition ").append(i).append(Rows.show(partitions.get(i)));
    }
    return text.toString();
  }

  private List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  private int[] positionsOf(List<String> wanted) {
    return wanted.stream().mapToInt(names()::indexOf).toArray();
  }
}
