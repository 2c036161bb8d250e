package dev.apus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases that need more than standard SQL. */
enum Dialect {
  POSTGRES,
  MYSQL,
  H2,
  SQLITE,
  STANDARD;

  private static final int H2_NEEDS_ADMIN = 90040;

  static Dialect of(Connection connection) throws SQLException {
    return switch (connection.getMetaData().getDatabaseProductName()) {
      case "PostgreSQL" -> POSTGRES;
      case "MySQL", "MariaDB" -> MYSQL;
      case "H2" -> H2;
      case "SQLite" -> SQLITE;
      default -> STANDARD;
    };
  }

  /**
   * Sets a transaction up. Times are converted in UTC. A frozen writer must not keep its locks, and
   * a commit must be durable, since the journal then forgets it.
   */
  void begin(Connection connection) throws SQLException {
    if (this == POSTGRES) {
      OwnStatements.run(
          connection,
          """
          SELECT set_config('TimeZone', 'UTC', true),
            set_config('idle_in_transaction_session_timeout', '30s', true),
            set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)""");
    } else if (this == MYSQL) {
      OwnStatements.run(connection, "SET @apus_time_zone = @@time_zone, time_zone = '+00:00'");
    }
  }

  /** Takes back what {@link #begin} set beyond the transaction. */
  void end(Connection connection) throws SQLException {
    if (this == MYSQL) {
      OwnStatements.run(connection, "SET time_zone = @apus_time_zone, @apus_time_zone = NULL");
    }
  }

  /** Checks deferred constraints now, and from here on with each statement. */
  void checkConstraints(Connection connection) throws SQLException {
    if (this == POSTGRES) {
      OwnStatements.run(connection, "SET CONSTRAINTS ALL IMMEDIATE");
    }
  }

  /** By default H2 writes a commit some time after it has confirmed it. */
  void syncCommit(Connection connection) throws SQLException {
    if (this == H2) {
      try {
        OwnStatements.run(connection, "CHECKPOINT SYNC");
      } catch (SQLException e) {
        // Without that right, a lost commit still shows as a mark that is behind.
        if (e.getErrorCode() != H2_NEEDS_ADMIN) {
          throw e;
        }
      }
    }
  }

  /** The drivers of SQL Server and Oracle throw, and a commit releases them all anyway. */
  boolean releasesSavepoints() {
    return this != STANDARD;
  }
}
