package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import java.sql.SQLException;
import java.util.stream.Collectors;

/** Turns a database's errors into the engine's, by their {@link ErrorHandling}. */
final class SqlErrors {
  private SqlErrors() {}

  /** Whether the error is about a row, so that others may well pass. */
  static boolean isRefusal(SQLException error) {
    return ErrorHandling.on(error) == ErrorHandling.REJECT;
  }

  static boolean touchesRowTwice(SQLException error) {
    return "21000".equals(error.getSQLState());
  }

  /** PostgreSQL and H2 have a state for it, MySQL and Oracle a code, and SQLite only words. */
  static boolean isDuplicate(SQLException error) {
    return "23505".equals(error.getSQLState())
        || ("23000".equals(error.getSQLState())
            && (error.getErrorCode() == 1062 || error.getErrorCode() == 1))
        || textOf(error).contains("UNIQUE constraint failed");
  }

  static RuntimeException explain(String step, SQLException error) {
    String text = textOf(error);
    if (text.equals("No suitable driver")) {
      return new ApusException(
          "Sink '"
              + step
              + "' has no driver for its URL. Check the URL, and add the driver to the class path.",
          error);
    }
    return ErrorHandling.on(error) == ErrorHandling.WAIT
        ? new UnavailableException("The database is unavailable: " + text + ".", error)
        : new ApusException(
            "Sink '%s' cannot write to its database: %s. Correct that, and start the job again."
                .formatted(step, text),
            error);
  }

  /** A batch's own message quotes the whole statement, and the next says what is wrong. */
  static String textOf(SQLException error) {
    SQLException cause = error.getNextException() == null ? error : error.getNextException();
    return String.valueOf(cause.getMessage())
        .replaceFirst("^(ERROR|FATAL): ", "")
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .collect(Collectors.joining("; "))
        .replaceFirst("\\.$", "");
  }
}
