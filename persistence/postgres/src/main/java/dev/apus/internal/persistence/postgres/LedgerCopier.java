package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.LedgerFeed;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Adds ledgers in one transaction. Each entry passes the fence, as it did in its source. */
final class LedgerCopier {
  private final NodeConnections connections;
  private final Connection connection;
  private String ledger = "";

  LedgerCopier(NodeConnections connections, Connection connection) {
    this.connections = connections;
    this.connection = connection;
  }

  /** The pool rolls back what is not committed. */
  void copy(LedgerFeed ledgers) throws SQLException {
    connection.setAutoCommit(false);
    Statements.update(connection, "SET LOCAL idle_in_transaction_session_timeout = '1min'");
    ledgers.forEach(this::add);
    connection.commit();
  }

  private void add(String id, JournalEntry entry) {
    try {
      if (!id.equals(ledger)) {
        putHeadBefore(id, entry);
        ledger = id;
      }
      EntryStatements.insert(connection, id, entry);
    } catch (SQLException e) {
      throw connections.explain(e);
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
