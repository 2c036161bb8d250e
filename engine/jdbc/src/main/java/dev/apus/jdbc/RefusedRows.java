package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Takes the records that the database refuses: into a table, or else by failing the job. */
record RefusedRows(Optional<String> table) {
  private static final String COLUMNS =
      "step VARCHAR(80), source_partition VARCHAR(1000), source_offset BIGINT, reason VARCHAR(1000), record VARCHAR(1000)";

  private static final String AFTER_A_RESTORE =
      " After a restore from a backup, rows come again: write them with Jdbc.upsert, which needs no drain.";

  void ensureTable(Connection connection) throws SQLException {
    if (table.isPresent()) {
      OwnStatements.ensureTable(connection, table.get(), COLUMNS);
    }
  }

  void add(Connection connection, BadRecord bad, SQLException cause) throws SQLException {
    if (table.isEmpty()) {
      throw new ApusException(
          "The database refuses a record of sink '%s'%s (%s): %s. Correct the code that makes it, change the table so that it fits, or use JdbcSink.rejectingTo, and start the job again.%s"
              .formatted(
                  bad.step(),
                  bad.partition().isEmpty() ? "" : " from " + bad.partition() + ":" + bad.offset(),
                  bad.text(),
                  storable(bad.reason()),
                  SqlErrors.isDuplicate(cause) ? AFTER_A_RESTORE : ""),
          cause);
    }
    OwnStatements.run(
        connection,
        "INSERT INTO "
            + table.get()
            + " (step, source_partition, source_offset, reason, record) VALUES (?, ?, ?, ?, ?)",
        bad.step(),
        storable(bad.partition()),
        bad.offset(),
        storable(bad.reason()),
        storable(bad.text()));
  }

  /** A reason may quote a huge value, or a character that no text column takes. */
  private static String storable(String text) {
    return text.substring(0, Math.min(text.length(), BadRecord.MAX_TEXT)).replace('\0', '\uFFFD');
  }
}
