package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.JournalSnapshot;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A snapshot that is one repeatable-read transaction. The pool ends it with the connection's use.
 */
record TransactionSnapshot(
    NodeConnections connections, Connection connection, SortedMap<String, Journal.Range> ledgers)
    implements JournalSnapshot {
  static TransactionSnapshot begin(
      NodeConnections connections, Connection connection, String prefix) throws SQLException {
    connection.setAutoCommit(false);
    Statements.update(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    // Between two pages, the reader may wait for a slow disk.
    Statements.update(connection, "SET LOCAL idle_in_transaction_session_timeout = '5min'");
    SortedMap<String, Journal.Range> ledgers = new TreeMap<>();
    for (String id :
        Statements.query(
            connection,
            row -> row.getString(1),
            "SELECT persistence_id FROM apus_head WHERE last_record >= keep_from AND starts_with(persistence_id, ?)",
            prefix)) {
      ledgers.put(id, EntryStatements.range(connection, id));
    }
    return new TransactionSnapshot(connections, connection, ledgers);
  }

  @Override
  public List<JournalEntry> fetch(String ledgerId, long from, long to, int maxBytes) {
    try {
      return EntryStatements.page(connection, ledgerId, from, to, maxBytes);
    } catch (SQLException e) {
      throw connections.explain(e);
    }
  }
}
