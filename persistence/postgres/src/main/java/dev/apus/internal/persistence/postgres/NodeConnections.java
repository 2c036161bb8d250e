package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.Threads;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Runs work on a node's connections to its database, and explains what goes wrong. */
final class NodeConnections implements AutoCloseable {
  /** The other connections are for cleaning, and for callers that bring their own thread. */
  private static final int WORKERS = ConnectionPool.SIZE - 2;

  /** Work on one connection. */
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  /** Work on one connection that has no result. */
  interface ConnectionUse {
    void on(Connection connection) throws SQLException;
  }

  private final Server server;
  private final ConnectionPool pool;

  /** Its queue is bounded by the number of ledgers and readers, which each await their answer. */
  private final ExecutorService workers =
      Executors.newFixedThreadPool(WORKERS, work -> Threads.daemon("database", work));

  private NodeConnections(Server server) {
    this.server = server;
    this.pool = new ConnectionPool(server);
  }

  static NodeConnections open(String url, Supplier<Optional<String>> password) {
    Server server = new Server(url, password);
    try (Connection first = server.connect()) {
      requireFsync(first, server);
      SchemaMigrations.prepare(first, server);
    } catch (SQLException e) {
      throw SqlFailures.explain(server.subject(), e);
    }
    return new NodeConnections(server);
  }

  String subject() {
    return server.subject();
  }

  boolean namesSchema() {
    return server.namesSchema();
  }

  /** On the caller's thread. */
  <T> T use(Work<T> work) {
    try {
      return borrow(work);
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** As {@link #use}. */
  void perform(ConnectionUse action) {
    use(
        connection -> {
          action.on(connection);
          return true;
        });
  }

  /**
   * Without blocking the caller, who has to explain a failure. It has a deadline, since a socket's
   * time-out covers neither sending nor the wait for a thread.
   */
  <T> CompletionStage<T> submit(Work<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      workers.execute(() -> run(work, result));
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(JournalFailures.closed(server.subject()));
    }
    long seconds = server.patience().toSeconds();
    return result
        .orTimeout(seconds, TimeUnit.SECONDS)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure instanceof TimeoutException
                        ? new SQLTimeoutException("there was no answer in " + seconds + " s")
                        : failure));
  }

  JournalException explain(Throwable failure) {
    return SqlFailures.explain(server.subject(), failure);
  }

  /** Work that is waiting still runs, and fails for want of a connection. */
  @Override
  public void close() {
    workers.shutdown();
    pool.close();
  }

  private static void requireFsync(Connection connection, Server server) throws SQLException {
    if (!server.allowsFsyncOff()
        && Statements.query(connection, row -> row.getString(1), "SHOW fsync").contains("off")) {
      throw JournalFailures.refused(
          server.subject(),
          "runs with fsync = off, so a power failure would lose commits and repeat results. Turn it on, or for a server in a test add "
              + Server.ALLOW_FSYNC_OFF
              + "=true to the URL");
    }
  }

  private <T> void run(Work<T> work, CompletableFuture<T> result) {
    try {
      if (!result.isDone()) {
        result.complete(borrow(connection -> abortingIfLate(work, connection, result)));
      }
    } catch (SQLException | RuntimeException | OutOfMemoryError e) {
      result.completeExceptionally(e);
    }
  }

  /** While the work runs, only its deadline can complete the result. */
  @SuppressWarnings("FutureReturnValueIgnored") // Aborting does not fail.
  private static <T> T abortingIfLate(
      Work<T> work, Connection connection, CompletionStage<T> result) throws SQLException {
    AtomicBoolean running = new AtomicBoolean(true);
    result.whenComplete(
        (value, failure) -> {
          if (running.getAndSet(false)) {
            ConnectionPool.abort(connection);
          }
        });
    try {
      return work.on(connection);
    } finally {
      if (!running.getAndSet(false)) {
        // The abort runs on another thread, and must not hit the connection's next user.
        connection.close();
      }
    }
  }

  private <T> T borrow(Work<T> work) throws SQLException {
    Connection connection = pool.take();
    try {
      return work.on(connection);
    } catch (SQLException e) {
      if (SqlFailures.READ_ONLY.equals(e.getSQLState())) {
        pool.evict(connection);
      }
      throw e;
    } finally {
      pool.giveBack(connection);
    }
  }
}
