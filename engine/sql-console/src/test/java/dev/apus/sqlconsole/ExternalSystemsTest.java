package dev.apus.sqlconsole;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.localkafka.LocalKafka;
import dev.apus.localpostgres.LocalPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

class ExternalSystemsTest {
  private static final String SUMS =
      "SELECT k, SUM(v) AS total FROM t GROUP BY k HAVING SUM(v) > 0";

  @TempDir Path folder;

  @Test
  @EnabledIf(
      value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
      disabledReason = "PostgreSQL is not installed")
  void aDatabaseTableIsMirroredByKeyOrAppendedTo() throws Exception {
    String url = LocalPostgres.shared().newDatabase();
    Path input =
        Files.writeString(
            folder.resolve("t.csv"), "k,v,ts\na,0.1,2024-03-31 14:05\nb'); --,2,\nc,1,\n");
    List<String> common = List.of("--table", "t=" + input, "--database", url);
    List<Object> mirror =
        List.of(SUMS, "--output-table", "sums", "--state", folder.resolve("state"), "--catch-up");
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE sums (k text PRIMARY KEY, total numeric); CREATE TABLE copies (k text, ts timestamp)");
      SqlRun.of(mirror, common).prints("k,total", "a,0.1", "b'); --,2", "c,1");
      Files.writeString(input, "a,0.2,\nc,-1,\n", APPEND);

      SqlRun.of(mirror, common).prints("k,total", "a,0.3", "b'); --,2");
      SqlRun.of(
              "SELECT k, ts FROM t WHERE k = 'a'", common, "--output-table", "copies", "--no-print")
          .prints();

      assertThat(rows(statement, "sums")).containsExactlyInAnyOrder("a 0.3", "b'); -- 2");
      assertThat(rows(statement, "copies"))
          .containsExactlyInAnyOrder("a 2024-03-31 14:05:00", "a null");
    }
  }

  @Test
  void aTopicIsATableAndTakesAResult() throws Exception {
    try (LocalKafka broker = LocalKafka.start();
        KafkaProducer<String, String> producer =
            new KafkaProducer<>(
                broker.settings(), new StringSerializer(), new StringSerializer())) {
      String input = broker.newTopic(1);
      String sums = broker.newTopic(1, Map.of("cleanup.policy", "compact"));
      String copies = broker.newTopic(1);
      List<String> common = List.of("--brokers", broker.servers(), "--topic", "t=" + input);
      List<Object> mirror =
          List.of(SUMS, "--output-topic", sums, "--state", folder.resolve("state"), "--catch-up");
      for (String value : List.of("{\"k\":\"a\",\"v\":1}", "{\"k\":\"b\",\"v\":2}", "nonsense")) {
        producer.send(new ProducerRecord<>(input, value)).get();
      }
      assertThat(SqlRun.of(mirror, common).prints("k,total", "a,1", "b,2").err())
          .contains("1 rejected");
      producer.send(new ProducerRecord<>(input, "{\"k\":\"b\",\"v\":-2}")).get();

      SqlRun.of(mirror, common).prints("k,total", "a,1");
      SqlRun.of("SELECT * FROM t WHERE v < 0", common, "--output-topic", copies)
          .prints("k,v", "b,-2");

      assertThat(broker.committed(sums))
          .map(record -> record.key() + " " + record.value())
          .containsExactlyInAnyOrder(
              "{\"k\":\"a\"} {\"k\":\"a\",\"total\":1}",
              "{\"k\":\"b\"} {\"k\":\"b\",\"total\":2}",
              "{\"k\":\"b\"} null");
      assertThat(broker.committedValues(copies)).containsExactly("{\"k\":\"b\",\"v\":-2}");
      producer.send(new ProducerRecord<>(input, "{\"k\":\"a\",\"v\":0.5}")).get();
      SqlRun.of(mirror, common).fails(1, input + "-0, offset 4: v '0.5'", "--type t.v=DECIMAL");
      SqlRun.of(SUMS, "--brokers", broker.servers(), "--topic", "t=absent")
          .fails(1, "lacks a topic");
    }
  }

  private static List<String> rows(Statement statement, String table) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet all = statement.executeQuery("SELECT * FROM " + table)) {
      while (all.next()) {
        rows.add(all.getString(1) + " " + all.getString(2));
      }
    }
    return rows;
  }
}
