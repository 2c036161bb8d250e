package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.failure.JournalException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes what ledgers have released. Every node does, and whichever comes first has the work. */
final class LedgerCleaner implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(LedgerCleaner.class);

  private static final int FAILURES_PER_WARNING = 60;

  /** So few rows at a time that no statement runs into a time-out. */
  private static final long STEP = 256;

  private static final String DUE =
      """
      SELECT persistence_id, cleaned_to, least(keep_from, cleaned_to + ?)
      FROM apus_head WHERE cleaned_to < keep_from ORDER BY random() LIMIT 1024""";

  private record Stretch(String ledger, long from, long to) {}

  private final NodeConnections connections;
  private int failures;

  LedgerCleaner(NodeConnections connections) {
    this.connections = connections;
  }

  @Override
  public void run() {
    try {
      boolean isBehind = true;
      while (isBehind && !Thread.currentThread().isInterrupted()) {
        isBehind = connections.use(LedgerCleaner::cleanSome);
      }
      failures = 0;
    } catch (JournalException e) {
      if (++failures % FAILURES_PER_WARNING == 0) {
        LOG.warn("The journal is not being cleaned, and grows. {}", e.getMessage());
      }
    }
  }

  private static boolean cleanSome(Connection connection) throws SQLException {
    Statements.update(connection, "DELETE FROM apus_node WHERE seen < now() - interval '1 hour'");
    List<Stretch> due =
        Statements.query(
            connection,
            row -> new Stretch(row.getString(1), row.getLong(2), row.getLong(3)),
            DUE,
            STEP);
    for (Stretch stretch : due) {
      // The head is locked last, so its writer never waits for the deleting. What a crash undoes
      // here is only done again.
      Statements.update(
          connection,
          """
          SELECT set_config('synchronous_commit', 'off', true);
          DELETE FROM apus_journal WHERE persistence_id = ? AND sequence_number >= ? AND sequence_number < ?;
          UPDATE apus_head SET cleaned_to = greatest(cleaned_to, ?) WHERE persistence_id = ?""",
          stretch.ledger,
          stretch.from,
          stretch.to,
          stretch.to,
          stretch.ledger);
    }
    return due.stream().anyMatch(stretch -> stretch.to - stretch.from == STEP);
  }
}
