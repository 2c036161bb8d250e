package dev.apus.internal.persistence.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGStatement;

/** Runs one statement, with values in place of its question marks. */
final class Statements {
  /** Reads one row of a result. */
  interface RowMapper<T> {
    T read(ResultSet row) throws SQLException;
  }

  private Statements() {}

  static void update(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = statement(connection, sql, values)) {
      statement.execute();
    }
  }

  static <T> List<T> query(Connection connection, RowMapper<T> each, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = statement(connection, sql, values)) {
      // Asks for binary results from the first use. As text, a payload is twice the size.
      statement.unwrap(PGStatement.class).setPrepareThreshold(-1);
      ResultSet rows = statement.executeQuery();
      List<T> all = new ArrayList<>();
      while (rows.next()) {
        all.add(each.read(rows));
      }
      return all;
    }
  }

  private static PreparedStatement statement(Connection connection, String sql, Object... values)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
