package dev.apus.sqlconsole;

import dev.apus.ApusException;
import dev.apus.console.JobSetup;
import dev.apus.jdbc.Jdbc;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a result goes, beyond {@code --output}. */
final class ResultOptions {
  private static final String PASSWORD_VARIABLE = "APUS_DATABASE_PASSWORD";
  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("(?i)[?&;](password|pwd)=|//[^/?;]*:[^/?;]*@");

  @Option(
      names = "--output-table",
      paramLabel = "TABLE",
      description = "Write the result to this table of --database. It must exist.")
  private @Nullable String table;

  @Option(
      names = "--database",
      paramLabel = "JDBC_URL",
      description = "Its password is in $" + PASSWORD_VARIABLE + ".")
  private @Nullable String url;

  @Option(
      names = "--database-password-file",
      paramLabel = "FILE",
      description = "Take that password from this file.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--output-topic",
      paramLabel = "TOPIC",
      description = "Write the result to this Kafka topic, as JSON.")
  private @Nullable String topic;

  @Option(
      names = "--output-key",
      paramLabel = "COL",
      split = ",",
      description =
          "Keep one row for each key in that table or topic. Default: for a result that changes, the key that the query has, as after GROUP BY.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--no-print",
      description = "Print no result, and so keep no copy of one that only grows.")
  private boolean noPrint;

  /** Empty if the result goes to files, or nowhere. */
  Optional<Destination> destination(JobSetup setup, BrokerOptions brokers) {
    if (table != null && topic != null) {
      throw setup.wrongUsage("Give --output-table or --output-topic, not both.");
    }
    if (table != null && url != null) {
      return Optional.of(new DatabaseDestination(database(url, setup), table));
    }
    if (table != null || url != null || passwordFile != null) {
      throw setup.wrongUsage("To write to a database, give both --database and --output-table.");
    }
    if (topic == null && !key.isEmpty()) {
      throw setup.wrongUsage(
          "A key is for a table or a topic. Give --output-table or --output-topic.");
    }
    return topic == null
        ? Optional.empty()
        : Optional.of(new TopicDestination(brokers.kafka(setup), topic));
  }

  /** Empty if none is given. */
  List<String> key() {
    return key;
  }

  boolean prints() {
    return !noPrint;
  }

  private Jdbc database(String address, JobSetup setup) {
    if (PASSWORD_IN_URL.matcher(address).find()) {
      throw setup.wrongUsage(
          "Any user of this machine can see a password in --database. Put it in $"
              + PASSWORD_VARIABLE
              + " or in a --database-password-file.");
    }
    Optional<String> password =
        passwordFile != null ? firstLineOf(passwordFile) : setup.variable(PASSWORD_VARIABLE);
    return Jdbc.at(address, password.map(secret -> Map.of("password", secret)).orElse(Map.of()));
  }

  private static Optional<String> firstLineOf(Path file) {
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      return Optional.ofNullable(lines.readLine());
    } catch (IOException e) {
      throw new ApusException(
          "The password cannot be read from %s (%s). Check --database-password-file."
              .formatted(file, e),
          e);
    }
  }
}
