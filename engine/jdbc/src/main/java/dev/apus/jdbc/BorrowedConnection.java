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

  /** Stands for the time-out of a driver that has none. */
  private static final int NO_TIMEOUTS = -1;

  private final Connection connection;
  private final ConnectionLender lender;
  private final Dialect dialect;
  private final boolean hadAutoCommit;
  private final int hadTimeoutMillis;
  private boolean wasGivenTimeout;
  private boolean hasBegun;
  private boolean isCommitted;

  /** Until {@link #begin}, each statement commits by itself. */
  BorrowedConnection(Connection connection, ConnectionLender lender) throws SQLException {
    this.connection = connection;
    this.lender = lender;
    dialect = Dialect.of(connection);
    hadAutoCommit = connection.getAutoCommit();
    hadTimeoutMillis = ensureTimeout(connection);
    wasGivenTimeout = hadTimeoutMillis == 0;
    connection.setAutoCommit(true);
  }

  Connection connection() {
    return connection;
  }

  Dialect dialect() {
    return dialect;
  }

  /** Lasts until the connection is given back. */
  void extendTimeout(Duration time) throws SQLException {
    if (hadTimeoutMillis != NO_TIMEOUTS && hadTimeoutMillis < time.toMillis()) {
      connection.setNetworkTimeout(Runnable::run, (int) time.toMillis());
      wasGivenTimeout = true;
    }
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
          connection.setNetworkTimeout(Runnable::run, hadTimeoutMillis);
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

  /** Without one, a half-open connection would hang, and show no outage. Returns what it had. */
  private static int ensureTimeout(Connection connection) throws SQLException {
    try {
      int had = connection.getNetworkTimeout();
      if (had == 0) {
        connection.setNetworkTimeout(Runnable::run, (int) NETWORK_TIMEOUT.toMillis());
      }
      return had;
    } catch (SQLFeatureNotSupportedException | AbstractMethodError olderDriver) {
      return NO_TIMEOUTS;
    }
  }
}
