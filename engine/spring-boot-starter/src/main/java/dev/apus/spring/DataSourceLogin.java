package dev.apus.spring;

import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.zaxxer.hikari.HikariDataSource;
import dev.apus.ApusException;
import dev.apus.Database;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.core.BaseConnection;
import org.postgresql.ds.common.BaseDataSource;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;
import org.springframework.util.ClassUtils;

/**
 * How a {@link DataSource} reaches its database, for the journal to go the same way on connections
 * of its own. Borrowed ones would not do: the journal changes its sessions' settings, and requests
 * that hold the whole pool while they wait for a send would keep it from committing that send, and
 * from renewing its leases.
 */
final class DataSourceLogin {
  private static final String OWN_URL = "Give the journal's database in apus.journal.url instead.";

  /** These suit the application's statements. The journal needs its own values. */
  private static final Set<PGProperty> LEFT_OUT =
      Set.of(
          PGProperty.APPLICATION_NAME,
          PGProperty.AUTOSAVE,
          PGProperty.LOG_SERVER_ERROR_DETAIL,
          PGProperty.PREFER_QUERY_MODE,
          PGProperty.READ_ONLY,
          PGProperty.SOCKET_TIMEOUT,
          PGProperty.TARGET_SERVER_TYPE,
          PGProperty.TCP_KEEP_ALIVE);

  /** A class that one of these names may read parameters that the driver does not know. */
  private static final Set<String> PLUGINS =
      Set.of("socketFactory", "sslfactory", "authenticationPluginClassName");

  private final Map<String, String> parameters = new LinkedHashMap<>();
  private Supplier<@Nullable String> password = () -> null;
  private String address = "";

  private DataSourceLogin() {}

  static DataSourceLogin of(DataSource source) {
    DataSourceLogin login = new DataSourceLogin();
    try {
      login.readSettings(source);
      try (Connection connection = source.getConnection()) {
        login.readSession(connection);
      }
    } catch (SQLException e) {
      throw new ApusException(
          "The journal cannot use the application's DataSource: " + e.getMessage(), e);
    }
    return login;
  }

  Database toDatabase(@Nullable String schema) {
    if (schema != null && !schema.isBlank()) {
      parameters.put("currentSchema", schema);
    }
    boolean hasPlugin = !Collections.disjoint(parameters.keySet(), PLUGINS);
    String query =
        parameters.entrySet().stream()
            .filter(parameter -> isKept(parameter.getKey(), hasPlugin))
            .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue(), UTF_8))
            .collect(joining("&"));
    // As in the driver, a password in the URL comes before one that is given beside it.
    return Database.at(address + "?" + query)
        .withPassword(
            () ->
                Optional.ofNullable(parameters.get("password"))
                    .or(() -> Optional.ofNullable(password.get())));
  }

  private static boolean isKept(String name, boolean hasPlugin) {
    PGProperty known = PGProperty.forName(name);
    return known == null ? hasPlugin || name.equals("allowFsyncOff") : !LEFT_OUT.contains(known);
  }

  /** An unknown kind is refused, since what it hides may be the demand for TLS. */
  private void readSettings(DataSource source) throws SQLException {
    if (has("com.zaxxer.hikari.HikariDataSource") && source.isWrapperFor(HikariDataSource.class)) {
      HikariDataSource pool = source.unwrap(HikariDataSource.class);
      if (pool.getDataSource() != null) {
        readSettings(pool.getDataSource());
      }
      add(pool.getDataSourceProperties());
      if (pool.getDataSource() == null || pool.getUsername() != null) {
        password = pool::getPassword;
      }
    } else if (has("org.springframework.jdbc.datasource.AbstractDriverBasedDataSource")
        && source.isWrapperFor(AbstractDriverBasedDataSource.class)) {
      AbstractDriverBasedDataSource plain = source.unwrap(AbstractDriverBasedDataSource.class);
      add(plain.getConnectionProperties());
      password = plain::getPassword;
    } else if (source.isWrapperFor(BaseDataSource.class)) {
      password = source.unwrap(BaseDataSource.class)::getPassword;
    } else {
      throw new SetupException(
          "Apus cannot tell how a %s logs in. It knows HikariCP, and the DataSources of Spring and of PostgreSQL's driver."
              .formatted(source.getClass().getName()),
          OWN_URL);
    }
  }

  /** The connection knows its real URL, and the schema and role that the pool has given it. */
  private void readSession(Connection connection) throws SQLException {
    if (!connection.isWrapperFor(BaseConnection.class)) {
      throw new SetupException(
          "The journal needs PostgreSQL, and the application's DataSource leads to %s."
              .formatted(connection.getMetaData().getDatabaseProductName()),
          OWN_URL);
    }
    DatabaseMetaData driver = connection.unwrap(BaseConnection.class).getMetaData();
    List<String> url = List.of(driver.getURL().split("[?&]"));
    address = url.get(0);
    for (String parameter : url.subList(1, url.size())) {
      String[] pair = parameter.split("=", 2);
      parameters.put(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8));
    }
    try (Statement statement = connection.createStatement();
        ResultSet session =
            statement.executeQuery(
                "SELECT current_setting('role'), setting, source FROM pg_settings WHERE name = 'search_path'")) {
      session.next();
      parameters.putIfAbsent("user", driver.getUserName());
      if (!session.getString(1).equals("none")) {
        String role = "-c role=" + session.getString(1).replaceAll("[\\\\ ]", "\\\\$0");
        parameters.merge("options", role, (before, added) -> before + " " + added);
      }
      if (session.getString(3).equals("session")) {
        parameters.put("currentSchema", session.getString(2));
      }
    }
  }

  private void add(@Nullable Properties given) {
    if (given != null) {
      given.forEach((name, value) -> parameters.put(name.toString(), value.toString()));
    }
  }

  private static boolean has(String className) {
    return ClassUtils.isPresent(className, DataSourceLogin.class.getClassLoader());
  }
}
