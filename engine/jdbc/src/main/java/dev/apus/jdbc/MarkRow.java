package dev.apus.jdbc;

import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** A subtask's row in the table {@code apus_marks}, which names the last epoch that it wrote. */
final class MarkRow {
  private static final String PLACE = "the table apus_marks";
  private static final String COLUMNS =
      "writer VARCHAR(250) PRIMARY KEY, generation INTEGER NOT NULL, epoch BIGINT NOT NULL";

  private final SinkContext context;
  private final String sink;
  private final String writer;

  MarkRow(SinkContext context) {
    this.context = context;
    sink = String.join("/", context.job(), context.jobId(), context.step(), "");
    writer = sink + context.subtask();
  }

  static void ensureTable(Connection connection) throws SQLException {
    OwnStatements.ensureTable(connection, "apus_marks", COLUMNS);
  }

  /** Returns the mark, if it agrees with the journal. The row is created if need be. */
  Mark open(Connection connection) throws SQLException {
    Optional<Mark> row = lock(connection);
    Mark found = row.orElse(Mark.NONE);
    context.checkMark(found, PLACE);
    // After a rescale that this journal does not know, only other subtasks may have written.
    Optional<Mark> later =
        first(
            connection,
            "writer LIKE ? ESCAPE '!' AND generation > ?",
            sink.replaceAll("[!%_]", "!$0") + "%",
            context.generation());
    later.ifPresent(mark -> context.checkMark(mark, PLACE));
    if (row.isEmpty()) {
      insert(connection);
    }
    return found;
  }

  /**
   * Returns false if the epoch is there already. The row's lock keeps two writers apart.
   *
   * @throws IllegalStateException if the mark is ahead. This writer may have been replaced, so it
   *     is for the next one to compare the mark with the journal
   */
  boolean move(Connection connection, Mark from, Mark to) throws SQLException {
    int moved =
        OwnStatements.run(
            connection,
            "UPDATE apus_marks SET generation = ?, epoch = ? WHERE writer = ? AND generation = ? AND epoch = ?",
            to.generation(),
            to.epoch(),
            writer,
            from.generation(),
            from.epoch());
    if (moved == 0) {
      Mark found = lock(connection).orElse(Mark.NONE);
      if (from.isAfter(found)) {
        context.disagree(
            "Its mark in %s has gone back from %s to %s. Either the database has lost what it was sent, or that row was changed."
                .formatted(PLACE, from, found));
      }
      if (!found.equals(to)) {
        throw unexpected(found, from);
      }
    }
    return moved > 0;
  }

  IllegalStateException unexpected(Mark found, Mark expected) {
    return new IllegalStateException(
        "The row of '%s' in %s names %s, where %s was expected."
            .formatted(writer, PLACE, found, expected));
  }

  /** The update waits for a commit that is under way, and fails on a replica, which may lag. */
  private Optional<Mark> lock(Connection connection) throws SQLException {
    OwnStatements.run(connection, "UPDATE apus_marks SET epoch = epoch WHERE writer = ?", writer);
    return first(connection, "writer = ?", writer);
  }

  private void insert(Connection connection) throws SQLException {
    try {
      OwnStatements.run(connection, "INSERT INTO apus_marks VALUES (?, 0, 0)", writer);
    } catch (SQLException e) {
      if (SqlErrors.isRefusal(e)) {
        // A writer that has been replaced may have inserted it just then.
        throw new IllegalStateException(SqlErrors.textOf(e), e);
      }
      throw e;
    }
  }

  private static Optional<Mark> first(Connection connection, String condition, Object... values)
      throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement(
            "SELECT generation, epoch FROM apus_marks WHERE " + condition)) {
      OwnStatements.bind(statement, values);
      try (ResultSet row = statement.executeQuery()) {
        return row.next() ? Optional.of(new Mark(row.getInt(1), row.getLong(2))) : Optional.empty();
      }
    }
  }
}
