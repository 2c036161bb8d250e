package dev.apus.console;

import dev.apus.Database;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a journal in a database. */
final class DatabaseOptions {
  @Option(
      names = "--journal",
      paramLabel = "JDBC_URL",
      description =
          "A PostgreSQL database for the journal. Its password is in $APUS_JOURNAL_PASSWORD.")
  private @Nullable String url;

  @Option(
      names = "--journal-password-file",
      paramLabel = "FILE",
      description = "Take the database's password from this file.")
  private @Nullable Path passwordFile;

  Optional<String> url() {
    return Optional.ofNullable(url);
  }

  Optional<Database> database() {
    return Optional.ofNullable(url)
        .map(Database::at)
        .map(database -> passwordFile == null ? database : database.withPasswordFile(passwordFile));
  }
}
