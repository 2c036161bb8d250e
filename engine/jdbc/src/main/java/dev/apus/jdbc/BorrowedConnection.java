package dev.apus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;

/**
 * A connection that is borrowed for one transaction. Closing it rolls back what is not committed,
 * and gives the connection back with the settings that it came with.
 */
final class BorrowedConnection implements AutoCloseable {
  static final Duration NETWORK_TIMEOUT = Duration.ofMinutes(2);

  private final Connection connection;
  private final ConnectionLender lender;
  private final Dialect dialect;
  private final boolean hadAutoCommit;
  private final boolean wasGivenTimeout;
  private boolean hasBegun;
  private boolean isCommitted;

  /** Until {@link #begin}, each statement commits by itself. */
  BorrowedConnection(Connection connection, ConnectionLender lender) throws SQLException {
    this.connection = connection;
    this.lender = lender;
    dialect = Dialect.of(connection);
    hadAutoCommit = connection.getAutoCommit();
    wasGivenTimeout = ensureTimeout(connection);
    connection.setAutoCommit(true);
  }

  Connection connection() {
    return connection;
  }

  Dialect dialect() {
    return dialect;
  }

  /** Begins the transaction, or rolls it back and begins it again. */
  void begin() throws SQLException {
    end();
    connection.setAutoCommit(false);
    hasBegun = true;
    dialect.begin(connection);
  }

  void commit() throws SQLException {
    connection.commit();
    dialect.syncCommit(connection);
    isCommitted = true;
  }

  @Override
  public void close() throws SQLException {
    boolean isSound = false;
    try {
      if (!connection.isClosed()) {
        end();
        connection.setAutoCommit(hadAutoCommit);
        if (wasGivenTimeout) {
          connection.setNetworkTimeout(Runnable::run, 0);
        }
        isSound = isCommitted;
      }
    } finally {
      lender.giveBack(connection, isSound);
    }
  }

  /** A return to auto-commit would commit what is open, as would closing with some drivers. */
  private void end() throws SQLException {
    if (hasBegun) {
      if (!isCommitted) {
        connection.rollback();
      }
      dialect.end(connection);
    }
  }

  /** Without one, a half-open connection would hang, and show no outage. */
  private static boolean ensureTimeout(Connection connection) throws SQLException {
    try {
      if (connection.getNetworkTimeout() != 0) {
        return false;
      }
      connection.setNetworkTimeout(Runnable::run, (int) NETWORK_TIMEOUT.toMillis());
      return true;
    } catch (SQLFeatureNotSupportedException | AbstractMethodError olderDriver) {
      return false;
    }
  }
}
