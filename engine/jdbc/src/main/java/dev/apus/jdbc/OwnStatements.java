package dev.apus.jdbc;

import dev.apus.ApusException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Runs the statements that Apus itself needs. */
final class OwnStatements {
  private static final String NAME = "([\\p{L}_][\\p{L}\\d_$]*|\"[^\"]+\")";
  private static final Pattern TABLE = Pattern.compile(NAME + "(\\." + NAME + "){0,2}");

  private OwnStatements() {}

  /** A name cannot be bound, so only what is surely a name gets into a statement. */
  static String tableName(String table) {
    if (!TABLE.matcher(table).matches()) {
      throw new ApusException(
          "'"
              + table
              + "' is not the name of a table. Give table or schema.table, in double quotes if need be.");
    }
    return table;
  }

  /** Of a table's name, with their quotes. The table's own is the last. */
  static List<String> partsOf(String table) {
    return Pattern.compile(NAME).matcher(table).results().map(MatchResult::group).toList();
  }

  /** Returns how many rows were changed. */
  static int run(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      statement.execute();
      return statement.getUpdateCount();
    }
  }

  static void bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }

  /** Creates a table only if it is not there, since that may need rights that this user lacks. */
  static void ensureTable(Connection connection, String table, String columns) throws SQLException {
    if (failureToRead(connection, table).isEmpty()) {
      return;
    }
    try {
      run(connection, "CREATE TABLE " + table + " (" + columns + ")");
    } catch (SQLException refusal) {
      // Another subtask may have been quicker.
      Optional<SQLException> failure = failureToRead(connection, table);
      if (failure.isPresent()) {
        throw new SQLException(
            "%s, and creating %s fails: %s"
                .formatted(SqlErrors.textOf(failure.get()), table, SqlErrors.textOf(refusal)),
            refusal);
      }
    }
  }

  private static Optional<SQLException> failureToRead(Connection connection, String table)
      throws SQLException {
    try {
      run(connection, "SELECT 1 FROM " + table + " WHERE 1 = 0");
      return Optional.empty();
    } catch (SQLException e) {
      if (ErrorHandling.on(e) == ErrorHandling.WAIT) {
        throw e;
      }
      return Optional.of(e);
    }
  }
}
