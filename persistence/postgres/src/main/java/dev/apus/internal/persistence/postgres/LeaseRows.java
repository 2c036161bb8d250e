package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.SharedJournal.Lease;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * The statements on leases. A lease is a sign of life in {@code apus_node}, under {@code job/NAME}
 * in place of a cluster's name, which has no slash.
 */
final class LeaseRows {
  private static final String PREFIX = "job/";

  /** The server's clock may have been set back since. */
  private static final String AGE_MILLIS =
      "(1000 * abs(extract(epoch FROM clock_timestamp() - seen)))::bigint";

  private LeaseRows() {}

  static boolean take(
      Connection connection, String job, String node, Duration lapse, Predicate<List<Lease>> allow)
      throws SQLException {
    connection.setAutoCommit(false);
    Statements.update(
        connection,
        "SELECT pg_advisory_xact_lock(?, ?)",
        SchemaMigrations.ADVISORY_LOCK,
        job.hashCode());
    boolean isAllowed = allow.test(of(connection, job));
    if (isAllowed) {
      Statements.update(
          connection,
          "DELETE FROM apus_node WHERE cluster = ? AND " + AGE_MILLIS + " >= ?",
          PREFIX + job,
          lapse.toMillis());
      renew(connection, List.of(job), node);
    }
    // This commits, and lets the pool keep the connection.
    connection.setAutoCommit(true);
    return isAllowed;
  }

  static void renew(Connection connection, Collection<String> jobs, String node)
      throws SQLException {
    Statements.update(
        connection,
        """
        INSERT INTO apus_node SELECT unnest(?::text[]), ?, clock_timestamp()
        ON CONFLICT (cluster, node) DO UPDATE SET seen = excluded.seen""",
        jobs.stream().map(job -> PREFIX + job).toArray(String[]::new),
        node);
  }

  static void release(Connection connection, String job, String node) throws SQLException {
    Statements.update(
        connection, "DELETE FROM apus_node WHERE cluster = ? AND node = ?", PREFIX + job, node);
  }

  private static List<Lease> of(Connection connection, String job) throws SQLException {
    return Statements.query(
        connection,
        row ->
            new Lease(
                row.getString(1),
                row.getObject(2, OffsetDateTime.class).toInstant(),
                Duration.ofMillis(row.getLong(3))),
        "SELECT node, seen, " + AGE_MILLIS + " FROM apus_node WHERE cluster = ?",
        PREFIX + job);
  }
}
