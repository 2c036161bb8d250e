package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.Threads;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A few connections, each made by the caller that needs it. A general pool reconnects in the
 * background and backs off, so it outlasts an outage by seconds, and it logs every broken one.
 */
final class ConnectionPool {
  static final int SIZE = 8;

  private static final long TRUSTED_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int CHECK_SECONDS = 2;

  private record Idle(Connection connection, long sinceNanos) {
    boolean isOlderThan(long nanos) {
      return System.nanoTime() - sinceNanos > nanos;
    }
  }

  private final Server server;
  private final Semaphore places = new Semaphore(SIZE, true);
  private final Set<Connection> lent = new HashSet<>();

  /** The latest first, so that those which a quiet node does not need grow old. */
  private final Deque<Idle> idle = new ArrayDeque<>();

  private boolean closed;

  ConnectionPool(Server server) {
    this.server = server;
  }

  Connection take() throws SQLException {
    awaitPlace();
    try {
      Idle latest = latestIdle();
      if (latest == null) {
        return lend(server.reconnect());
      }
      if (!latest.isOlderThan(TRUSTED_NANOS) || latest.connection.isValid(CHECK_SECONDS)) {
        return lend(latest.connection);
      }
      abort(latest.connection);
      dropIdle();
      return lend(server.reconnect());
    } catch (SQLException | RuntimeException e) {
      places.release();
      throw e;
    }
  }

  /** A connection that has left autocommit is closed, which rolls back what it did not commit. */
  synchronized void giveBack(Connection connection) {
    lent.remove(connection);
    try {
      if (connection.getAutoCommit() && !closed) {
        idle.addFirst(new Idle(connection, System.nanoTime()));
      } else {
        discard(connection);
      }
    } catch (SQLException broken) {
      // What broke this one has most likely broken the others.
      dropIdle();
    }
    while (!idle.isEmpty() && idle.getLast().isOlderThan(KEPT_NANOS)) {
      discard(idle.removeLast().connection);
    }
    places.release();
  }

  /** Gives up a connection that leads to the wrong server, and with it those that are idle. */
  synchronized void evict(Connection connection) {
    discard(connection);
    dropIdle();
  }

  synchronized void close() {
    closed = true;
    dropIdle();
    lent.forEach(ConnectionPool::abort);
  }

  /** Fails whatever uses the connection. It gets a thread, as closing a TLS socket can block. */
  static void abort(Connection connection) {
    try {
      connection.abort(work -> Threads.daemon("abort", work).start());
    } catch (SQLException e) {
      LoggerFactory.getLogger(ConnectionPool.class).debug("A connection could not be aborted", e);
    }
  }

  private void awaitPlace() throws SQLException {
    try {
      if (!places.tryAcquire(server.patience().toSeconds(), TimeUnit.SECONDS)) {
        throw new SQLTimeoutException("none of its connections became free");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("the wait for a connection was interrupted", e);
    }
  }

  private synchronized @Nullable Idle latestIdle() {
    requireOpen();
    return idle.pollFirst();
  }

  private synchronized Connection lend(Connection connection) {
    if (closed) {
      discard(connection);
    }
    requireOpen();
    lent.add(connection);
    return connection;
  }

  private synchronized void dropIdle() {
    idle.forEach(each -> discard(each.connection));
    idle.clear();
  }

  private void requireOpen() {
    if (closed) {
      throw JournalFailures.closed(server.subject());
    }
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(ConnectionPool.class).debug("A connection could not be closed", e);
    }
  }
}
