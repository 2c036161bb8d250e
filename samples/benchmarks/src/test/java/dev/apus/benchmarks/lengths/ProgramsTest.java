package dev.apus.benchmarks.lengths;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.localkafka.LocalKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The compared programs print the same. The peers are slow to start, and run with {@code
 * -Dpeers=true}.
 */
class ProgramsTest {
  private static final Map<String, List<String>> RESULTS =
      Map.of(
          "Lowest", List.of("Low[count=3, min=7.0]"),
          "Average",
              List.of(
                  "attic 2024-03-01T09:00:00Z 8.0",
                  "cellar 2024-03-01T09:00:00Z 4.0",
                  "attic 2024-03-01T10:00:00Z 5.0"),
          "Join", List.of("kettle 2500", "chair 8000"));

  private static final int PATIENCE_SECONDS = 80;

  @ParameterizedTest
  @ValueSource(strings = {"Lowest", "Average", "Join"})
  void onApus(String program, @TempDir Path folder) throws Exception {
    assertPrintsItsResults("Apus", program, folder, "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Lowest", "Average", "Join"})
  @EnabledIfSystemProperty(named = "peers", matches = "true")
  void onJet(String program, @TempDir Path folder) throws Exception {
    assertPrintsItsResults("Jet", program, folder, "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Lowest", "Average", "Join"})
  @EnabledIfSystemProperty(named = "peers", matches = "true")
  void onKafkaStreams(String program, @TempDir Path folder) throws Exception {
    try (LocalKafka broker = LocalKafka.start()) {
      List<NewTopic> topics =
          Stream.of("temperatures", "readings", "orders", "payments")
              .map(name -> new NewTopic(name, 1, (short) 1))
              .toList();
      broker.admin().createTopics(topics).all().get();
      assertPrintsItsResults("Streams", program, folder, broker.servers());
    }
  }

  /** Most of the programs never end, so each is stopped a second after its last expected line. */
  private static void assertPrintsItsResults(
      String engine, String program, Path folder, String argument) throws Exception {
    List<String> expected = requireNonNull(RESULTS.get(program));
    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                ProgramsTest.class.getPackageName() + "." + engine + program,
                argument)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
      while (java.isAlive()
          && Files.readAllLines(output).size() < expected.size()
          && System.nanoTime() - deadline < 0) {
        Thread.sleep(50);
      }
      java.waitFor(1, TimeUnit.SECONDS);
    } finally {
      java.destroyForcibly().waitFor();
    }
    assertThat(Files.readAllLines(output))
        .as("%s", Files.readString(errors))
        .containsExactlyInAnyOrderElementsOf(expected);
  }
}
