package dev.apus.jdbc;

import dev.apus.connector.UserFailures;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs an operation for the rows of an epoch, in a transaction that it leaves open. */
final class RowSender<T> {
  /** Begins the transaction, each time anew. */
  interface TransactionStart {
    /** Returns false if the epoch is there already. */
    boolean begin() throws SQLException;
  }

  private final String step;
  private final RowOperation<T> operation;
  private final RefusedRows rejects;

  /** Whether the driver joins a batch into one statement, which may not touch a row twice. */
  private boolean needsDistinctKeys;

  RowSender(String step, RowOperation<T> operation, RefusedRows rejects) {
    this.step = step;
    this.operation = operation;
    this.rejects = rejects;
  }

  /** A batch does not say which of its rows was refused, so they are then sent one by one. */
  void send(BorrowedConnection session, List<SourcedRecord<T>> all, TransactionStart start)
      throws SQLException {
    if (!start.begin()) {
      return;
    }
    List<SourcedRecord<T>> rows =
        operation
            .order()
            .map(
                order ->
                    lastOfEachKey(all).stream()
                        .sorted(Comparator.comparing(SourcedRecord::record, order))
                        .toList())
            .orElse(all);
    try {
      sendBatch(session, needsDistinctKeys ? lastOfEachKey(rows) : rows);
    } catch (SQLException e) {
      if (!SqlErrors.isRefusal(e)) {
        throw e;
      }
      if (SqlErrors.touchesRowTwice(e) && operation.key().isPresent() && !needsDistinctKeys) {
        needsDistinctKeys = true;
        send(session, rows, start);
      } else if (start.begin()) {
        sendSingly(session, rows);
      }
    }
  }

  /** Rows that follow each other and have one statement go together. */
  private void sendBatch(BorrowedConnection session, List<SourcedRecord<T>> rows)
      throws SQLException {
    for (int next = 0; next < rows.size(); ) {
      String sql = sqlOf(rows.get(next));
      try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
        for (; next < rows.size() && sqlOf(rows.get(next)).equals(sql); next++) {
          bind(rows.get(next), statement);
          statement.addBatch();
        }
        statement.executeBatch();
      }
    }
    session.dialect().checkConstraints(session.connection());
  }

  private void sendSingly(BorrowedConnection session, List<SourcedRecord<T>> rows)
      throws SQLException {
    Connection connection = session.connection();
    session.dialect().checkConstraints(connection);
    for (SourcedRecord<T> row : rows) {
      Savepoint before = connection.setSavepoint();
      // SQLite's driver may close a statement that has failed.
      try (PreparedStatement statement = connection.prepareStatement(sqlOf(row))) {
        bind(row, statement);
        statement.execute();
      } catch (SQLException e) {
        if (!SqlErrors.isRefusal(e)) {
          throw e;
        }
        connection.rollback(before);
        rejects.add(connection, row.refused(step, SqlErrors.textOf(e)), e);
      }
      if (session.dialect().releasesSavepoints()) {
        connection.releaseSavepoint(before);
      }
    }
  }

  /** A record that cannot be bound is refused, as one that cannot be stored is. */
  private void bind(SourcedRecord<T> row, PreparedStatement statement) throws SQLException {
    try {
      operation.binder().bind(row.record(), statement);
    } catch (RuntimeException e) {
      UserFailures.throwUnlessBadRecord("The binder of sink '" + step + "'", e);
      throw new SQLDataException("It cannot be bound: " + e, "22000", e);
    }
  }

  private String sqlOf(SourcedRecord<T> row) {
    return operation.sql().apply(row.record());
  }

  private List<SourcedRecord<T>> lastOfEachKey(List<SourcedRecord<T>> rows) {
    Function<T, Object> keyOf = operation.key().orElseThrow();
    Map<Object, SourcedRecord<T>> last = new LinkedHashMap<>();
    rows.forEach(row -> last.put(keyOf.apply(row.record()), row));
    return List.copyOf(last.values());
  }
}
