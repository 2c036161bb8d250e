package dev.apus.sql.suites;

import static java.util.stream.Collectors.joining;

import dev.apus.sql.Column;
import dev.apus.sql.Row;
import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The reference: DuckDB in memory, set to divide integers and sort NULLs as PostgreSQL does. */
final class DuckDb implements AutoCloseable {
  private static final Map<Class<?>, String> TYPES =
      Map.of(
          Long.class, "BIGINT",
          Double.class, "DOUBLE",
          BigDecimal.class, "DECIMAL(15, 2)",
          String.class, "VARCHAR",
          Boolean.class, "BOOLEAN",
          LocalDate.class, "DATE",
          LocalTime.class, "TIME",
          Instant.class, "TIMESTAMP");

  private final DuckDBConnection connection;

  DuckDb() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
    execute("SET autoinstall_known_extensions = false");
    execute("SET threads = 1");
    execute("SET integer_division = true");
    execute("SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
  }

  /** Creates or replaces the table, with the rows that its records leave. */
  void load(InputTable table) throws SQLException {
    load(table.name(), table.columns(), table.rows());
  }

  void load(String name, List<Column> columns, List<Row> rows) throws SQLException {
    String definitions =
        columns.stream()
            .map(column -> column.name() + " " + TYPES.get(column.type()))
            .collect(joining(", "));
    execute("CREATE OR REPLACE TABLE %s (%s)".formatted(name, definitions));
    try (DuckDBAppender appender = connection.createAppender(name)) {
      for (Row row : rows) {
        appender.beginRow();
        for (int i = 0; i < row.size(); i++) {
          append(appender, row.get(i));
        }
        appender.endRow();
      }
    }
  }

  List<Row> answer(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(query)) {
      List<Row> rows = new ArrayList<>();
      while (results.next()) {
        @Nullable Object[] values = new Object[results.getMetaData().getColumnCount()];
        for (int i = 0; i < values.length; i++) {
          values[i] = read(results, i + 1);
        }
        rows.add(Row.of(values));
      }
      return rows;
    }
  }

  void execute(String command) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(command);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
    } else if (value instanceof Long whole) {
      appender.append(whole);
    } else if (value instanceof Double real) {
      appender.append(real);
    } else if (value instanceof BigDecimal decimal) {
      appender.append(decimal.setScale(2));
    } else if (value instanceof Boolean truth) {
      appender.append(truth);
    } else if (value instanceof LocalDate date) {
      appender.append(date);
    } else if (value instanceof LocalTime time) {
      appender.append(time);
    } else if (value instanceof Instant time) {
      appender.append(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
    } else {
      appender.append((String) value);
    }
  }

  private static @Nullable Object read(ResultSet results, int column) throws SQLException {
    Object value = results.getObject(column);
    if (value == null) {
      return null;
    }
    return switch (results.getMetaData().getColumnTypeName(column)) {
      case "TIMESTAMP" -> results.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
      case "TINYINT", "SMALLINT", "INTEGER" -> results.getLong(column);
      case "HUGEINT" -> new BigDecimal(value.toString());
      default -> value;
    };
  }
}
