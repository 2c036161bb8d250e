package dev.apus.internal.persistence.postgres;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.persistence.failure.JournalFailures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Creates Apus's tables, or brings them up to this version. */
final class SchemaMigrations {
  /** The resource {@code schema-N.sql} leads from version N - 1 to N. */
  private static final int VERSION = 1;

  static final int ADVISORY_LOCK = 0x41707573;

  private record Description(int version, String identity) {}

  private SchemaMigrations() {}

  /** Many nodes may start at once, so they take turns. */
  static void prepare(Connection connection, Server server) throws SQLException {
    String subject = server.subject();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET LOCAL idle_in_transaction_session_timeout = '30s'");
      statement.execute("SELECT pg_advisory_xact_lock(" + ADVISORY_LOCK + ")");
      int found = versionIn(connection, subject);
      if (found > VERSION) {
        throw JournalFailures.newerFormat(subject, found, VERSION);
      }
      if (found == 0 && !server.namesSchema()) {
        OtherSchemas.requireAllReadable(connection, subject);
      }
      for (int next = found + 1; next <= VERSION; next++) {
        statement.execute(script(next));
      }
    }
    connection.commit();
  }

  static String identityIn(Connection connection, String subject) throws SQLException {
    return description(connection, subject).identity();
  }

  /** Looks along the whole search path, as every statement does: a new schema may come first. */
  private static int versionIn(Connection connection, String subject) throws SQLException {
    String exists = "SELECT 1 WHERE to_regclass('apus_schema') IS NOT NULL";
    return Statements.query(connection, row -> true, exists).isEmpty()
        ? 0
        : description(connection, subject).version();
  }

  private static Description description(Connection connection, String subject)
      throws SQLException {
    List<Description> rows =
        Statements.query(
            connection,
            row -> new Description(row.getInt(1), row.getString(2)),
            "SELECT version, identity FROM apus_schema");
    if (rows.size() != 1 || rows.get(0).version() < 1) {
      throw JournalFailures.damaged(subject, "apus_schema does not hold exactly one valid version");
    }
    return rows.get(0);
  }

  private static String script(int version) {
    try (InputStream in =
        requireNonNull(SchemaMigrations.class.getResourceAsStream("schema-" + version + ".sql"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
