package dev.apus.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;

/** Apus's own connections, which are kept between commits while any writer is open. */
final class UrlConnections implements Connections {
  /** A server or a firewall may have dropped a connection that was idle for longer. */
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(1);

  private static final int VALIDATION_SECONDS = 5;

  private record Idle(Connection connection, long sinceNanos) {
    boolean isAlive() throws SQLException {
      return System.nanoTime() - sinceNanos < TRUSTED_FOR.toNanos()
          || connection.isValid(VALIDATION_SECONDS);
    }
  }

  private final String url;
  private final Properties properties = new Properties();
  private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
  private final AtomicInteger writers = new AtomicInteger();

  UrlConnections(String url, Map<String, String> given) {
    this.url = url;
    defaultsFor(url)
        .forEach(
            (name, value) -> {
              if (!url.contains(name + "=")) {
                properties.put(name, value);
              }
            });
    properties.putAll(given);
  }

  @Override
  public Connection take() throws SQLException {
    for (Idle kept = idle.poll(); kept != null; kept = idle.poll()) {
      if (kept.isAlive()) {
        return kept.connection;
      }
      discard(kept.connection);
    }
    // Unlike getConnection, getDriver does not quote the URL when it fails.
    return DriverManager.getDriver(url).connect(url, properties);
  }

  @Override
  public void giveBack(Connection connection, boolean isSound) {
    if (!isSound) {
      discard(connection);
      return;
    }
    idle.push(new Idle(connection, System.nanoTime()));
    closeIfUnused();
  }

  @Override
  public void writerOpened() {
    writers.incrementAndGet();
  }

  @Override
  public void writerClosed() {
    writers.decrementAndGet();
    closeIfUnused();
  }

  private void closeIfUnused() {
    if (writers.get() == 0) {
      for (Idle kept = idle.poll(); kept != null; kept = idle.poll()) {
        discard(kept.connection);
      }
    }
  }

  private static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException broken) {
      // It is of no further use either way.
    }
  }

  /** These drivers would wait for ever for the answer to a login, or settle on a standby. */
  private static Map<String, String> defaultsFor(String url) {
    Duration timeout = BorrowedConnection.NETWORK_TIMEOUT;
    if (url.startsWith("jdbc:postgresql:")) {
      // A lone host that is read-only must be reached, to be told from a standby.
      boolean hasSeveralHosts = url.matches("jdbc:postgresql://[^/?]*,.*");
      return Map.of(
          "socketTimeout",
          String.valueOf(timeout.toSeconds()),
          "targetServerType",
          hasSeveralHosts ? "primary" : "any");
    }
    return url.startsWith("jdbc:mysql:")
        ? Map.of("socketTimeout", String.valueOf(timeout.toMillis()))
        : Map.of();
  }
}
