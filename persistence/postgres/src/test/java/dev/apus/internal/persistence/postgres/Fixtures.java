package dev.apus.internal.persistence.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of this module share. */
final class Fixtures {
  /** A row for each of Apus's connections to the database. */
  static final String SESSIONS =
      "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'apus'";

  private Fixtures() {}

  static SharedJournal open(String url) {
    return new PostgresProvider().open(url, Optional::empty);
  }

  static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      Statements.update(connection, sql);
    }
  }

  static List<Long> numbers(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return Statements.query(connection, row -> row.getLong(1), sql);
    }
  }

  /** Gives each task a thread, and waits for them all. */
  static <T> List<T> atOnce(Stream<Supplier<T>> tasks) {
    List<CompletableFuture<T>> running =
        tasks
            .map(task -> CompletableFuture.supplyAsync(task, work -> new Thread(work).start()))
            .toList();
    return running.stream().map(CompletableFuture::join).toList();
  }

  static void assertFails(JournalException.Kind kind, String text, ThrowingCallable work) {
    assertThatThrownBy(work)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(
            JournalException.class,
            failure -> assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind));
  }
}
