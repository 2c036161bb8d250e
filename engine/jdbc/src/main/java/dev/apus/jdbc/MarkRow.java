package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.connector.SinkContext;
import java.sql.Connection;
import java.sql.SQLException;

/** A subtask's row in the table {@code apus_marks}, which names the last epoch that it wrote. */
record Mark(Connection connection, String writer, int generation) {
  private static final String COLUMNS =
      "writer VARCHAR(250) PRIMARY KEY, generation INTEGER NOT NULL, epoch BIGINT NOT NULL";

  /** Creates the table and the row if need be. */
  static Mark open(Connection connection, SinkContext context) throws SQLException {
    String writer =
        String.join(
            "/", context.job(), context.jobId(), context.step(), String.valueOf(context.subtask()));
    Mark mark = new Mark(connection, writer, context.generation());
    Sql.ensureTable(connection, "apus_marks", COLUMNS);
    if (!mark.exists()) {
      Sql.run(connection, "INSERT INTO apus_marks VALUES (?, 0, 0)", writer);
    }
    return mark;
  }

  /** Returns false if the epoch is there already. The row's lock keeps two writers apart. */
  boolean moveTo(long epoch) throws SQLException {
    int moved =
        Sql.run(
            connection,
            "UPDATE apus_marks SET generation = ?, epoch = ? WHERE writer = ? AND (generation < ? OR (generation = ? AND epoch < ?))",
            generation,
            epoch,
            writer,
            generation,
            generation,
            epoch);
    if (moved == 0 && !exists()) {
      throw new ApusException(
          "The row of '%s' in apus_marks was deleted while the job ran. Start the job again, and leave that table alone."
              .formatted(writer));
    }
    return moved > 0;
  }

  private boolean exists() throws SQLException {
    return Sql.run(connection, "UPDATE apus_marks SET epoch = epoch WHERE writer = ?", writer) > 0;
  }
}
