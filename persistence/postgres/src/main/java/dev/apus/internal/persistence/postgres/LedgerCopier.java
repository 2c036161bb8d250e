package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.LedgerCursor;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Copies ledgers in one transaction. Each entry passes the fence, as it did in its source. */
record LedgerCopier(Journal source, Connection connection) {
  /** The pool rolls back what is not committed. */
  void copy(Collection<String> ids) throws SQLException {
    connection.setAutoCommit(false);
    Statements.update(connection, "SET LOCAL idle_in_transaction_session_timeout = '1min'");
    for (String id : ids) {
      copy(id);
    }
    connection.commit();
  }

  private void copy(String id) throws SQLException {
    Journal.Range range = source.range(id);
    for (LedgerCursor cursor = new LedgerCursor(id, range); !cursor.isDone(); ) {
      for (JournalEntry entry : cursor.nextPage(source)) {
        if (entry.sequence() == range.first()) {
          putHeadBefore(id, entry);
        }
        EntryStatements.insert(connection, id, entry);
      }
    }
  }

  private void putHeadBefore(String id, JournalEntry first) throws SQLException {
    List<Boolean> made =
        Statements.query(
            connection,
            row -> true,
            """
            INSERT INTO apus_head (persistence_id, highest, claimant, keep_from, cleaned_to)
            VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1""",
            id,
            first.sequence() - 1,
            first.claimant(),
            first.sequence(),
            first.sequence());
    if (made.isEmpty()) {
      throw JournalFailures.refused(
          JournalFailures.ledger(id),
          "has been used in this database before. Use another database or schema");
    }
  }
}
