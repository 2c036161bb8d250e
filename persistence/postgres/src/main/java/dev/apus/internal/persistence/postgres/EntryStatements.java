package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.Journal.Range;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that write and read a ledger's entries. */
final class EntryStatements {
  private static final int MAX_PAGE_ENTRIES = 1024;

  /** It asks both tables, so that a lost head or a lost last entry shows as a gap. */
  private static final String RANGE =
      """
      SELECT coalesce(max(keep_from), 1),
        greatest(0, max(highest), (SELECT max(sequence_number) FROM apus_journal WHERE persistence_id = ?))
      FROM apus_head WHERE persistence_id = ?""";

  /** One statement, so that the head is of the same moment as the rows. */
  private static final String PAGE =
      """
      SELECT head.keep_from, page.event_payload
      FROM apus_head head LEFT JOIN (
        SELECT sequence_number, event_payload,
          sum(octet_length(event_payload)) OVER (ORDER BY sequence_number) - octet_length(event_payload) AS before
        FROM apus_journal WHERE persistence_id = ? AND sequence_number BETWEEN ? AND ?
      ) page ON page.before < ?
      WHERE head.persistence_id = ? ORDER BY page.sequence_number""";

  private record PageRow(long keepFrom, byte @Nullable [] entry) {}

  private EntryStatements() {}

  /** The trigger in {@code schema-1.sql} fences it. */
  static void insert(Connection connection, String id, JournalEntry entry) throws SQLException {
    Statements.update(
        connection,
        "INSERT INTO apus_journal (persistence_id, sequence_number, event_payload) VALUES (?, ?, ?)",
        id,
        entry.sequence(),
        entry.encode());
  }

  static Range range(Connection connection, String id) throws SQLException {
    Range range =
        Statements.query(
                connection, row -> new Range(row.getLong(1), row.getLong(2)), RANGE, id, id)
            .get(0);
    // The last entry is always kept. Without this, such a ledger would be read as empty.
    if (range.first() > Math.max(1, range.last())) {
      throw JournalFailures.damaged(
          JournalFailures.ledger(id), "its head in apus_head contradicts itself");
    }
    return range;
  }

  static List<JournalEntry> page(Connection connection, String id, long from, long to, int maxBytes)
      throws SQLException {
    long last =
        Math.min(to, from + Math.min(MAX_PAGE_ENTRIES - 1, maxBytes / JournalEntry.HEADER_BYTES));
    Statements.RowMapper<PageRow> each = row -> new PageRow(row.getLong(1), row.getBytes(2));
    List<JournalEntry> page = new ArrayList<>();
    for (PageRow row : Statements.query(connection, each, PAGE, id, from, last, maxBytes, id)) {
      if (from < row.keepFrom) {
        throw JournalFailures.released(id, from);
      }
      if (row.entry != null) {
        page.add(JournalEntry.decode(id, row.entry));
      }
    }
    return page;
  }
}
