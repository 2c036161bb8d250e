package dev.apus.jdbc;

import dev.apus.connector.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** Lends a few connections at a time to all the writers of one database, in the order they ask. */
record ConnectionLender(Connections connections, Semaphore permits) {
  static final int MAX_CONNECTIONS = 4;

  private static final int PATIENCE_SECONDS = 30;

  /** The bound belongs to the pool, however many instances of {@link Jdbc} are made from it. */
  private static final Map<DataSource, Semaphore> PERMITS =
      Collections.synchronizedMap(new WeakHashMap<>());

  static ConnectionLender at(String url, Map<String, String> properties) {
    return new ConnectionLender(new UrlConnections(url, properties), newPermits());
  }

  static ConnectionLender of(DataSource source) {
    return new ConnectionLender(
        new DataSourceConnections(source), PERMITS.computeIfAbsent(source, any -> newPermits()));
  }

  BorrowedConnection open() throws SQLException, InterruptedException {
    if (!permits.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      throw new UnavailableException(
          "The database has kept all %d connections of the sinks busy for %d s."
              .formatted(MAX_CONNECTIONS, PATIENCE_SECONDS),
          null);
    }
    Connection connection = null;
    BorrowedConnection session = null;
    try {
      connection = connections.take();
      session = new BorrowedConnection(connection, this);
      return session;
    } finally {
      if (connection == null) {
        permits.release();
      } else if (session == null) {
        giveBack(connection, /* isSound= */ false);
      }
    }
  }

  void giveBack(Connection connection, boolean isSound) throws SQLException {
    try {
      connections.giveBack(connection, isSound);
    } finally {
      permits.release();
    }
  }

  private static Semaphore newPermits() {
    return new Semaphore(MAX_CONNECTIONS, /* fair= */ true);
  }
}
