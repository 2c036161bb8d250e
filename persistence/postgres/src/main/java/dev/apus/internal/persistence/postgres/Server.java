package dev.apus.internal.persistence.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/**
 * Where the database is, and how to connect. The driver logs and throws what it dislikes in a URL,
 * so it is shown only an address that cannot hold a password.
 */
final class Server {
  private static final String HOST = "(?:[\\w.-]*|\\[[\\w:.%]+])(?::\\d{1,5})?";
  private static final Pattern ADDRESS =
      Pattern.compile("jdbc:postgresql:(?://" + HOST + "(?:," + HOST + ")*/)?[^/:@;=&]*");
  private static final Pattern PORT = Pattern.compile(":(\\d+)[,/]");
  private static final int MAX_PORT = 65535;

  /**
   * Whatever the server's defaults, an acknowledged write is durable, a write that waited for a
   * head sees its new value, and a client that freezes or vanishes soon loses its locks.
   */
  private static final String SESSION =
      """
      SET default_transaction_isolation = 'read committed';
      SET idle_in_transaction_session_timeout = '4s';
      SET tcp_keepalives_idle = 4;
      SET tcp_keepalives_interval = 1;
      SET tcp_keepalives_count = 4;
      SELECT set_config('synchronous_commit', 'on', false)
      WHERE current_setting('synchronous_commit') = 'off'""";

  /** Time for a changed password or certificate to reach this node. */
  private static final Duration LOGIN_GRACE = Duration.ofSeconds(20);

  /** Each names a class of the application's, which may have parameters of its own. */
  private static final Set<String> PLUGINS =
      Set.of("socketFactory", "sslfactory", "authenticationPluginClassName");

  /** The one parameter of a URL that is Apus's own. */
  static final String ALLOW_FSYNC_OFF = "allowFsyncOff";

  private final String address;
  private final Supplier<Optional<String>> password;
  private final Properties properties = new Properties();
  private final Duration patience;

  /** When logins began to be refused, by {@link System#nanoTime}. */
  private final AtomicReference<@Nullable Long> refusedSince = new AtomicReference<>();

  Server(String url, Supplier<Optional<String>> password) {
    this.password = password;
    String[] parts = url.split("\\?", 2);
    address = parts[0];
    PGProperty.APPLICATION_NAME.set(properties, "apus");
    PGProperty.CONNECT_TIMEOUT.set(properties, 5);
    PGProperty.SOCKET_TIMEOUT.set(properties, 60);
    PGProperty.TCP_KEEP_ALIVE.set(properties, true);
    // A standby refuses writes, and what it reads may be behind.
    PGProperty.TARGET_SERVER_TYPE.set(properties, "primary");
    // The detail of an error may quote a row, and with it users' state.
    PGProperty.LOG_SERVER_ERROR_DETAIL.set(properties, false);
    try {
      requireAddress(address);
      if (parts.length > 1) {
        Pattern.compile("&").splitAsStream(parts[1]).filter(p -> !p.isEmpty()).forEach(this::set);
      }
      requireKnownParameters();
      patience = Duration.ofSeconds(PGProperty.SOCKET_TIMEOUT.getInt(properties));
    } catch (SQLException | IllegalArgumentException mayQuoteAPassword) {
      throw malformed();
    }
    if (patience.toSeconds() < 1) {
      throw JournalFailures.refused(
          "The journal's URL", "needs a socketTimeout of 1 or more seconds");
    }
  }

  /** Names the database in messages. */
  String subject() {
    return "The database " + address;
  }

  /** How long one read or write may take. */
  Duration patience() {
    return patience;
  }

  /** Whether the URL chooses the schema, rather than leaving that to the server's search path. */
  boolean namesSchema() {
    return PGProperty.CURRENT_SCHEMA.isPresent(properties);
  }

  boolean allowsFsyncOff() {
    return Boolean.parseBoolean(properties.getProperty(ALLOW_FSYNC_OFF));
  }

  /** As {@link #connect}, but a refusal counts as an outage until it has lasted for a while. */
  Connection reconnect() throws SQLException {
    try {
      Connection connection = connect();
      refusedSince.set(null);
      return connection;
    } catch (SQLException e) {
      if (SqlFailures.isPassing(e)) {
        refusedSince.set(null);
      } else if (isWithinGrace()) {
        throw SqlFailures.refusedForNow(subject(), e);
      }
      throw e;
    }
  }

  Connection connect() throws SQLException {
    Properties login = new Properties();
    login.putAll(properties);
    password.get().ifPresent(given -> PGProperty.PASSWORD.set(login, given));
    Connection connection = new Driver().connect(address, login);
    if (connection == null) {
      throw malformed();
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute(SESSION);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private boolean isWithinGrace() {
    long now = System.nanoTime();
    long since = requireNonNullElse(refusedSince.compareAndExchange(null, now), now);
    return now - since < Math.min(LOGIN_GRACE.toNanos(), patience.toNanos());
  }

  /** The driver would ignore a mistyped one, such as that which asks for TLS. */
  private void requireKnownParameters() {
    Set<String> names = properties.stringPropertyNames();
    if (Collections.disjoint(names, PLUGINS)
        && names.stream()
            .anyMatch(name -> PGProperty.forName(name) == null && !name.equals(ALLOW_FSYNC_OFF))) {
      throw malformed();
    }
  }

  private static void requireAddress(String address) {
    if (!ADDRESS.matcher(address).matches()
        || PORT.matcher(address)
            .results()
            .map(port -> Integer.parseInt(port.group(1)))
            .anyMatch(port -> port < 1 || port > MAX_PORT)
        || Driver.parseURL(address, null) == null) {
      throw malformed();
    }
  }

  private void set(String parameter) {
    String[] pair = parameter.split("=", 2);
    PGProperty property = PGProperty.forName(pair[0]);
    String value = pair.length == 1 ? "" : URLDecoder.decode(pair[1], StandardCharsets.UTF_8);
    boolean isSecret = property == PGProperty.PASSWORD || property == PGProperty.SSL_PASSWORD;
    // After a mistyped separator, the password is part of a value that errors quote.
    if (!isSecret && value.toLowerCase(Locale.ROOT).contains("password=")) {
      throw malformed();
    }
    properties.setProperty(pair[0], value);
  }

  private static JournalException malformed() {
    return JournalFailures.refused(
        "The journal's URL",
        "is malformed, or has a parameter that the driver does not know. Give jdbc:postgresql://HOST:PORT/DATABASE?user=NAME");
  }
}
