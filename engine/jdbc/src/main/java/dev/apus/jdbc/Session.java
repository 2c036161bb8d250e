package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.connector.SinkContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;

/** One subtask's connection. After any failure it is closed, and the next one looks at the mark. */
final class Session<T> implements AutoCloseable {
  private static final int NETWORK_TIMEOUT_MILLIS = 120_000;

  private static final String MARKS =
      "apus_marks (writer VARCHAR(250) PRIMARY KEY, generation INTEGER NOT NULL, epoch BIGINT NOT NULL)";
  private static final String REJECTS =
      " (step VARCHAR(80), source_partition VARCHAR(1000), source_offset BIGINT, reason VARCHAR(1000), record VARCHAR(1000))";

  private final Connection connection;
  private final SinkContext context;
  private final Effect<T> effect;
  private final Optional<String> rejects;
  private final String writer;
  private final boolean isPostgres;

  private Session(
      Connection connection, SinkContext context, Effect.Maker<T> maker, Optional<String> rejects)
      throws SQLException {
    this.connection = connection;
    this.context = context;
    this.rejects = rejects;
    writer =
        String.join(
            "/", context.job(), context.jobId(), context.step(), String.valueOf(context.subtask()));
    isPostgres = isPostgres(connection);
    connection.setAutoCommit(true);
    if (isPostgres && connection.getNetworkTimeout() == 0) {
      connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
    }
    effect = maker.in(connection);
    ensure("SELECT 1 FROM apus_marks WHERE 1 = 0", "CREATE TABLE " + MARKS);
    if (rejects.isPresent()) {
      ensure(
          "SELECT 1 FROM " + rejects.get() + " WHERE 1 = 0",
          "CREATE TABLE " + rejects.get() + REJECTS);
    }
    if (update("UPDATE apus_marks SET epoch = epoch WHERE writer = ?", writer) == 0) {
      update("INSERT INTO apus_marks VALUES (?, 0, 0)", writer);
    }
    connection.setAutoCommit(false);
  }

  static <T> Session<T> open(
      Jdbc.Connector connector,
      SinkContext context,
      Effect.Maker<T> maker,
      Optional<String> rejects) {
    try {
      Connection connection = connector.connect();
      try {
        return new Session<>(connection, context, maker, rejects);
      } catch (SQLException | RuntimeException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      // A writer that has been replaced may have inserted the mark just then.
      throw SqlErrors.isRefusal(e)
          ? new IllegalStateException(SqlErrors.textOf(e), e)
          : SqlErrors.explain(context.step(), e);
    }
  }

  static boolean isPostgres(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
  }

  /** A batch does not say which of its rows was refused, so they are then sent one by one. */
  void publish(long epoch, List<Row<T>> rows) {
    try (PreparedStatement statement = connection.prepareStatement(effect.sql())) {
      try {
        if (begin(epoch)) {
          for (Row<T> row : rows) {
            effect.binder().bind(row.record(), statement);
            statement.addBatch();
          }
          statement.executeBatch();
        }
        connection.commit();
      } catch (SQLException e) {
        if (!SqlErrors.isRefusal(e)) {
          throw e;
        }
        connection.rollback();
        statement.clearBatch();
        publishSingly(epoch, rows, statement);
      }
    } catch (SQLException e) {
      throw SqlErrors.explain(context.step(), e);
    }
  }

  @Override
  public void close() throws SQLException {
    // Some drivers commit what is open when they are closed.
    try (connection) {
      if (!connection.isClosed()) {
        connection.rollback();
      }
    }
  }

  /** Moves the mark, unless the epoch is there already. Its lock keeps two writers apart. */
  private boolean begin(long epoch) throws SQLException {
    if (isPostgres) {
      // A frozen writer must not keep that lock, and the journal forgets what is committed here.
      update(
          """
          SELECT set_config('idle_in_transaction_session_timeout', '30s', true),
            set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)""");
    }
    int generation = context.generation();
    int moved =
        update(
            "UPDATE apus_marks SET generation = ?, epoch = ? WHERE writer = ? AND (generation < ? OR (generation = ? AND epoch < ?))",
            generation,
            epoch,
            writer,
            generation,
            generation,
            epoch);
    if (moved == 0 && update("UPDATE apus_marks SET epoch = epoch WHERE writer = ?", writer) == 0) {
      throw new ApusException(
          "The row of '%s' in apus_marks was deleted while the job ran. Start the job again, and leave that table alone."
              .formatted(writer));
    }
    return moved > 0;
  }

  private void publishSingly(long epoch, List<Row<T>> rows, PreparedStatement statement)
      throws SQLException {
    if (begin(epoch)) {
      if (isPostgres) {
        update("SET CONSTRAINTS ALL IMMEDIATE");
      }
      for (Row<T> row : rows) {
        Savepoint before = connection.setSavepoint();
        try {
          effect.binder().bind(row.record(), statement);
          statement.execute();
        } catch (SQLException e) {
          if (!SqlErrors.isRefusal(e)) {
            throw e;
          }
          connection.rollback(before);
          reject(row.refused(context.step(), SqlErrors.textOf(e)), e);
        }
        connection.releaseSavepoint(before);
      }
    }
    connection.commit();
  }

  private void reject(BadRecord bad, SQLException cause) throws SQLException {
    if (rejects.isEmpty()) {
      throw new ApusException(
          "The database refuses a record of sink '%s'%s (%s): %s. Change the table so that it fits, or use JdbcSink.rejectingTo, and start the job again."
              .formatted(
                  bad.step(),
                  bad.partition().isEmpty() ? "" : " from " + bad.partition() + ":" + bad.offset(),
                  bad.text(),
                  bad.reason()),
          cause);
    }
    update(
        "INSERT INTO "
            + rejects.get()
            + " (step, source_partition, source_offset, reason, record) VALUES (?, ?, ?, ?, ?)",
        bad.step(),
        storable(bad.partition()),
        bad.offset(),
        storable(bad.reason()),
        storable(bad.text()));
  }

  /** The reason for a refusal may be a character that no text column takes. */
  private static String storable(String text) {
    return text.substring(0, Math.min(text.length(), BadRecord.MAX_TEXT)).replace('\0', '\uFFFD');
  }

  /** Creates a table only if it is not there, which may need rights that this user lacks. */
  private void ensure(String probe, String create) throws SQLException {
    try {
      update(probe);
    } catch (SQLException absent) {
      try {
        update(create);
      } catch (SQLException refusal) {
        // Another subtask may have been quicker.
        if (!succeeds(probe)) {
          throw refusal;
        }
      }
    }
  }

  private boolean succeeds(String sql) {
    try {
      update(sql);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private int update(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.execute();
      return statement.getUpdateCount();
    }
  }
}
