package dev.apus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.SinkWriter;
import dev.apus.jdbc.TestDatabase.Stock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A database and a journal that disagree stop the job, until its sink is reset. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class MarksTest {
  private static final Codec<Stock> STOCK = Codec.ofRecord(Stock.class);

  @RegisterExtension final Writers writers = new Writers();

  private static Engine engine;

  private final String name = "job_" + UUID.randomUUID();
  private final TestDatabase database = TestDatabase.postgres().withStock();

  @BeforeAll
  static void start(@TempDir Path folder) {
    engine = Engine.embedded(folder);
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @Test
  void aStateFolderThatIsPutBackDropsNoRows(@TempDir Path folder) throws IOException {
    Path state = folder.resolve("state");
    Path copy = folder.resolve("copy");
    try (Engine original = Engine.embedded(state)) {
      run(original, 1, "a");
    }
    try (Stream<Path> files = Files.walk(state)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(state.relativize(file)));
      }
    }
    try (Engine original = Engine.embedded(state)) {
      run(original, 1, "b");
    }
    try (Engine restored = Engine.embedded(copy)) {
      assertThatThrownBy(() -> run(restored, 1)).hasMessageContainingAll("older copy", "resetSink");
      restored.resetSink(name, "table");
      run(restored, 1, "c");
    }
    assertThat(database.stock()).containsExactly("a 1", "b 1", "c 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE apus_marks SET epoch = epoch + 9 | 2 | older copy
          UPDATE apus_marks SET epoch = epoch - 1 | 1 | has lost
          UPDATE apus_marks SET epoch = epoch - 1 | 2 | has lost
          DELETE FROM apus_marks                  | 2 | has lost
          DROP TABLE apus_marks                   | 1 | has lost
          INSERT INTO apus_marks SELECT concat(writer, '1'), 2, 1 FROM apus_marks | 1 | older copy
          """)
  void aMarkThatChangedWhileTheJobWasStoppedIsFoundAlsoAfterARescale(
      String change, int parallelism, String finding) {
    run(engine, 1, "a");
    database.query(change);
    for (int start = 0; start < 2; start++) {
      assertThatThrownBy(() -> run(engine, parallelism))
          .hasMessageContainingAll("apus_marks", finding, "resetSink");
    }
    engine.resetSink(name, "table");
    run(engine, parallelism, "b");
    assertThat(database.stock()).containsExactly("a 1", "b 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE apus_marks SET epoch = epoch + 1",
        "UPDATE apus_marks SET epoch = epoch - 1",
        "DELETE FROM apus_marks"
      })
  void aMarkThatChangesWhileTheJobRunsStopsIt(String change) {
    run(engine, 1, "a");
    List<String> version = database.query("SELECT xmin FROM apus_marks");
    try (Job job = engine.start(pipeline(1))) {
      // A writer touches its row when it opens.
      await().until(() -> !database.query("SELECT xmin FROM apus_marks").equals(version));
      database.query(change);
      job.inbox("in", STOCK).send(new Stock("b", 1));
      assertThatThrownBy(job::await).hasMessageContainingAll("apus_marks", "resetSink");
    }
    engine.resetSink(name, "table");
    run(engine, 1);
    assertThat(database.stock()).containsExactly("a 1", "b 1");
  }

  /** The journal still has that epoch as staged, and a new writer would send it again. */
  @Test
  void aMarkThatGoesRightAfterItsCommitStopsTheJob() throws Exception {
    SinkWriter<Stock, byte[]> writer = writers.open(database.inserting());
    Writers.commit(writer, 1, List.of(new Stock("a", 1)));
    database.query("DELETE FROM apus_marks");
    assertThatThrownBy(() -> Writers.prepare(writer, 2, List.of(new Stock("b", 1))))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("has gone back");
  }

  @Test
  void subtasksMayGoAndComeBack() {
    for (int parallelism : List.of(3, 1, 3)) {
      run(engine, parallelism, "a", "b", "c");
    }
    assertThat(database.stock()).hasSize(9);
  }

  /** The table and the bytes, which are epoch 9 with "a", "b" and "", are the first release's. */
  @ParameterizedTest
  @CsvSource({"0, 0, 3", "1, 7, 3", "1, 9, 0"})
  void whatTheFirstReleaseStagedIsSentUnlessItsMarkCoversIt(int generation, int epoch, int rows)
      throws Exception {
    database.query(
        """
        CREATE TABLE apus_marks (writer VARCHAR(250) PRIMARY KEY, generation INTEGER NOT NULL, epoch BIGINT NOT NULL);
        INSERT INTO apus_marks VALUES ('job/id/table/0', %d, %d)"""
            .formatted(generation, epoch));
    writers
        .open(
            Jdbc.at(database.url())
                .execute(
                    "INSERT INTO stock VALUES (?, 1)",
                    Codec.STRING,
                    (item, statement) -> statement.setString(1, item)))
        .publish(HexFormat.of().parseHex("01120002696e0201610104016200000000"));
    assertThat(database.stock()).hasSize(rows);
    assertThat(database.query("SELECT generation || '.' || epoch FROM apus_marks"))
        .containsExactly("1.9");
  }

  private Pipeline pipeline(int parallelism) {
    Pipeline pipeline = Pipeline.named(name).parallelism(parallelism);
    pipeline.inbox("in", STOCK).rebalance().sink("table", database.inserting());
    return pipeline;
  }

  private void run(Engine on, int parallelism, String... items) {
    try (Job job = on.start(pipeline(parallelism))) {
      for (String item : items) {
        job.inbox("in", STOCK).send(new Stock(item, 1)).toCompletableFuture().join();
      }
      job.catchUp();
      job.await();
    }
  }
}
