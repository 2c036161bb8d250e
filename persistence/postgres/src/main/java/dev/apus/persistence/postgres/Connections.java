package dev.apus.persistence.postgres;

import com.zaxxer.hikari.HikariDataSource;
import dev.apus.persistence.Failures;
import dev.apus.persistence.JournalException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A node's connections to its database.
 *
 * @param subject names the database in messages, without anything that could be a password
 */
record Connections(HikariDataSource pool, String subject) {
  private static final int POOL_SIZE = 8;
  private static final long WAIT_MILLIS = 5000;

  /**
   * A client that freezes in mid-write holds its ledger's head, so the server soon cuts it off. And
   * an acknowledged write must be durable, whatever the server's default.
   */
  private static final String SESSION =
      """
      SET idle_in_transaction_session_timeout = '4s';
      SELECT set_config('synchronous_commit', 'on', false)
      WHERE current_setting('synchronous_commit') = 'off'""";

  /** Work on one connection. */
  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  /** The driver logs and throws URLs that it dislikes, so it is never shown the parameters. */
  static Connections open(String url, Optional<String> password) {
    String[] parts = url.split("\\?", 2);
    if (Pattern.compile("[@;=&]").matcher(parts[0]).find()
        || Driver.parseURL(parts[0], null) == null) {
      throw malformed();
    }
    PGSimpleDataSource server = new PGSimpleDataSource();
    server.setUrl(parts[0]);
    server.setApplicationName("apus");
    server.setConnectTimeout(5);
    server.setSocketTimeout(60);
    server.setTcpKeepAlive(true);
    // The detail of an error may quote a row, and with it users' state.
    server.setLogServerErrorDetail(false);
    if (parts.length > 1) {
      Pattern.compile("&").splitAsStream(parts[1]).forEach(parameter -> set(server, parameter));
    }
    password.ifPresent(server::setPassword);
    String subject = "The database " + parts[0];
    try (Connection first = server.getConnection()) {
      Tables.prepare(first, subject);
    } catch (SQLException e) {
      throw SqlFailures.atOpening(subject, e);
    }
    HikariDataSource pool = new HikariDataSource();
    pool.setDataSource(server);
    pool.setPoolName("apus-journal");
    pool.setMaximumPoolSize(POOL_SIZE);
    pool.setMinimumIdle(1);
    pool.setConnectionTimeout(WAIT_MILLIS);
    pool.setInitializationFailTimeout(-1);
    pool.setConnectionInitSql(SESSION);
    return new Connections(pool, subject);
  }

  <T> T use(Work<T> work) {
    try (Connection connection = pool.getConnection()) {
      return work.on(connection);
    } catch (SQLException e) {
      throw SqlFailures.explain(subject, e);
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

  static void update(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = statement(connection, sql, values)) {
      statement.execute();
    }
  }

  /** Reads one row of a result. */
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  static <T> List<T> query(Connection connection, Row<T> each, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = statement(connection, sql, values);
        ResultSet rows = statement.executeQuery()) {
      List<T> all = new ArrayList<>();
      while (rows.next()) {
        all.add(each.read(rows));
      }
      return all;
    }
  }

  private static void set(PGSimpleDataSource server, String parameter) {
    String[] pair = parameter.split("=", 2);
    try {
      if (!parameter.isEmpty()) {
        server.setProperty(
            pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], StandardCharsets.UTF_8));
      }
    } catch (SQLException | IllegalArgumentException mayQuoteAPassword) {
      throw malformed();
    }
  }

  private static JournalException malformed() {
    return Failures.unavailable(
        "The journal's URL",
        "is malformed, or has a parameter that the driver does not know. Give jdbc:postgresql://HOST:PORT/DATABASE?user=NAME");
  }
}
