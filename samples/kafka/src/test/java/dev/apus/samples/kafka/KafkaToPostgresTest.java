package dev.apus.samples.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.localkafka.LocalKafka;
import dev.apus.localpostgres.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class KafkaToPostgresTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final int READINGS = 60_000;

  @TempDir Path folder;

  private final String database = LocalPostgres.shared().newDatabase();
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void stop() {
    processes.forEach(Process::destroyForcibly);
  }

  @Test
  @Tag("long-4")
  void killedInALoopItLeavesExactlyTheRightRowsInKafkaAndPostgres() throws Exception {
    try (LocalKafka broker = LocalKafka.start();
        Connection connection = DriverManager.getConnection(database)) {
      connection
          .createStatement()
          .execute("CREATE TABLE lows (sensor text, readings bigint, lowest float8)");
      String in = broker.newTopic(3);
      String out = broker.newTopic(2);
      List<String> expected = produce(broker, in);
      List<String> options =
          List.of(
              "--brokers",
              broker.servers(),
              "--topic",
              in,
              "--to-topic",
              out,
              "--database",
              database);
      Random random = new Random(8);
      for (int parallelism : new int[] {2, 2, 3, 3, 1}) {
        int goal = rows(connection).size() + 500 + random.nextInt(3000);
        Process doomed =
            start(options, "--rate", "5000", "--parallelism", String.valueOf(parallelism));
        await()
            .atMost(PATIENCE)
            .pollInterval(Duration.ofMillis(20))
            .until(() -> !doomed.isAlive() || rows(connection).size() > goal);
        assertThat(doomed.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
        doomed.destroyForcibly().waitFor();
      }
      assertThat(rows(connection)).hasSizeLessThan(READINGS);

      int status = start(options).waitFor();

      assertThat(status).as(Files.readString(folder.resolve("log"))).isZero();
      assertSame(rows(connection), expected);
      await().atMost(PATIENCE).until(() -> broker.committed(out).size() >= READINGS);
      assertSame(
          broker.committed(out).stream()
              .map(record -> record.key() + "," + record.value())
              .toList(),
          expected);
    }
  }

  private static void assertSame(List<String> actual, List<String> expected) {
    assertThat(actual.size()).isEqualTo(expected.size());
    assertThat(new HashSet<>(actual).equals(new HashSet<>(expected))).isTrue();
  }

  private static List<String> produce(LocalKafka broker, String topic) {
    Random random = new Random(1);
    Map<String, DoubleSummaryStatistics> sensors = new HashMap<>();
    List<String> expected = new ArrayList<>();
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(broker.settings(), new StringSerializer(), new StringSerializer())) {
      for (int i = 0; i < READINGS; i++) {
        String sensor = "sensor-" + random.nextInt(300);
        double degrees = random.nextInt(-200, 400) + 0.5;
        producer.send(new ProducerRecord<>(topic, sensor, String.valueOf(degrees)));
        DoubleSummaryStatistics seen =
            sensors.computeIfAbsent(sensor, unused -> new DoubleSummaryStatistics());
        seen.accept(degrees);
        expected.add(sensor + "," + seen.getCount() + "," + seen.getMin());
      }
    }
    return expected;
  }

  private static List<String> rows(Connection connection) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      for (ResultSet found =
              statement.executeQuery("SELECT concat_ws(',', sensor, readings, lowest) FROM lows");
          found.next(); ) {
        rows.add(found.getString(1));
      }
    }
    return rows;
  }

  private Process start(List<String> options, String... more) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx256m",
            "-Djava.io.tmpdir=" + folder));
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-Dsun.misc.unsafe.memory.access=allow",
            "-cp",
            System.getProperty("java.class.path"),
            KafkaToPostgres.class.getName()));
    command.addAll(
        List.of("run", "kafka-to-postgres", "--state", folder.resolve("state").toString()));
    command.addAll(options);
    command.addAll(List.of(more));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    processes.add(process);
    return process;
  }
}
