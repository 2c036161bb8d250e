package dev.apus.sqlconsole;

import dev.apus.ApusException;
import dev.apus.console.JobSetup;
import dev.apus.kafka.Kafka;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that lead to Kafka. Its settings are in a file, since they may hold passwords. */
final class BrokerOptions {
  @Option(
      names = "--brokers",
      paramLabel = "HOST:PORT",
      description = "Kafka's brokers, separated by commas.")
  private @Nullable String brokers;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "A properties file for Kafka's clients, such as their security.")
  private @Nullable Path file;

  Kafka kafka(JobSetup setup) {
    Properties settings = new Properties();
    if (file != null) {
      try (Reader in = Files.newBufferedReader(file)) {
        settings.load(in);
      } catch (IOException | IllegalArgumentException e) {
        throw new ApusException(
            "Kafka's settings cannot be read from %s (%s). Check --kafka-config."
                .formatted(file, e),
            e);
      }
    }
    Object inFile = settings.remove("bootstrap.servers");
    if (brokers == null && inFile == null) {
      throw setup.wrongUsage("A topic needs Kafka's brokers. Give --brokers.");
    }
    return Kafka.at(brokers != null ? brokers : String.valueOf(inFile))
        .with(
            settings.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, settings::getProperty)));
  }
}
