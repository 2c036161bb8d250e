package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real logrotate, on a CSV file whose writer gives it a header only once. */
class LogrotateTest {
  record Row(String key, int value) {}

  private static final Path LOGROTATE = Path.of("/usr/sbin/logrotate");
  private static final int ROUNDS = 3;

  private static Engine engine;

  @TempDir Path folder;
  @TempDir Path work;

  private final List<Row> written = new ArrayList<>();
  private final List<Row> read = new CopyOnWriteArrayList<>();
  private final Set<String> delivered = ConcurrentHashMap.newKeySet();
  private Path log;

  @BeforeAll
  static void start(@TempDir Path state) {
    assumeTrue(Files.isExecutable(LOGROTATE), "logrotate is not installed");
    engine = Engine.embedded(state);
  }

  @AfterAll
  static void stop() {
    if (engine != null) {
      engine.close();
    }
  }

  @BeforeEach
  void writeHeader() throws IOException {
    log = Files.writeString(folder.resolve("app.csv"), "key,value\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create",
        "nocreate",
        "copy",
        "copytruncate",
        "renamecopy",
        "create;compress",
        "copytruncate;compress;delaycompress",
        "create;extension .csv"
      })
  void rotationBetweenRunsLosesAndRepeatsNothing(String mode) throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      Reading.append(log, nextRow());
      catchUp(folder);
      Reading.append(log, nextRow());
      rotate(mode);
    }
    Reading.append(log, nextRow());

    assertThat(catchUp(folder)).isZero();
    assertThat(read).containsExactlyInAnyOrderElementsOf(written);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create;rotate 0",
        "create;compress;shred",
        "create;compress;compresscmd /usr/bin/xz;compressext .xz"
      })
  void aRunningJobGoesOnWhenTheEarlierFileIsGoneOrRuined(String mode) throws Exception {
    Reading.append(log, nextRow());
    try (Job job = engine.start(pipeline(folder))) {
      for (int round = 0; round < 2; round++) {
        await().until(() -> read.size() == written.size());
        rotate(mode);
        Reading.append(log, nextRow());
      }
      await().until(() -> read.size() == written.size());
    }
    Reading.append(log, nextRow());

    assertThat(catchUp(folder)).isZero();
    assertThat(read).containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  void zerosAndACutLineCostOneRejectedLine() throws Exception {
    // A writer that does not append goes on at its old offset.
    try (OutputStream writer = new FileOutputStream(log.toFile())) {
      writer.write(("key,value\n" + nextRow() + "\n".repeat(2 << 20) + "sen").getBytes(UTF_8));
      catchUp(log);
      rotate("copytruncate");
      writer.write(("sor,7\n" + nextRow()).getBytes(UTF_8));
      catchUp(log);
      rotate("copytruncate");
      writer.write(nextRow().getBytes(UTF_8));
    }

    assertThat(catchUp(log)).isOne();
    assertThat(read).containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  void theLastHeaderBeforeARotationHoldsUntilTheWriterGivesAnother() throws Exception {
    Reading.append(log, "a,1\nvalue,key\n2,b\n");
    rotate("create");
    Reading.append(log, "3,c\n");
    catchUp(folder);
    Reading.append(log, "key,value\nd,4\n");

    assertThat(catchUp(folder)).as("the two later headers").isEqualTo(2);
    assertThat(read)
        .containsExactlyInAnyOrder(
            new Row("a", 1), new Row("b", 2), new Row("c", 3), new Row("d", 4));
  }

  @Test
  void aFileWithAnotherHeaderDoesNotBorrowTheOld() throws Exception {
    Reading.append(log, nextRow());
    catchUp(folder);
    rotate("create");
    Reading.append(log, "id,humidity\nb,55\n");

    assertThatThrownBy(() -> catchUp(folder)).hasMessageContainingAll("app.csv", "id, humidity");
    assertThat(read).isEqualTo(written);
  }

  @Test
  void snapshotsAreNotReadOnceTheirOriginalIsTruncated() throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      Reading.append(log, nextRow());
      rotate("copy");
    }
    catchUp(folder);
    Files.writeString(log, "key,value\n" + nextRow());
    for (String old : List.of("app.csv.1", "app.csv.2", "app.csv.3")) {
      // So that none is waited for as a copy under way.
      Files.setLastModifiedTime(folder.resolve(old), FileTime.fromMillis(0));
    }

    assertThat(catchUp(folder)).isZero();
    assertThat(read).containsExactlyInAnyOrderElementsOf(written);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Station,1043", "Station,Bonn"})
  void aTitleIsNoRowThoughADatedFileLiesBesideIt(String title) throws Exception {
    Files.writeString(folder.resolve("app-2024-05-01.csv"), "key,value\n" + nextRow());
    Files.writeString(log, title + "\nkey,value\n" + nextRow());

    assertThat(catchUp(folder)).isZero();
    assertThat(read).containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  void aWholeLineOfJsonIsReadThoughTheFileBeforeItHasNoLineEnd() throws Exception {
    Files.writeString(folder.resolve("app.csv.1"), "{\"key\":\"a\",\"value\":1}\n{\"key\":");
    Files.writeString(log, "{\"key\":\"b\",\"value\":2}\n");

    assertThat(catchUp(folder)).isZero();
    assertThat(read).containsExactlyInAnyOrder(new Row("a", 1), new Row("b", 2));
  }

  @Test
  void aCutLineOfJsonCostsThatLine() throws Exception {
    Files.writeString(log, "{\"key\":\"a\",\"value\":1}\n{\"key\":\"b\",");
    catchUp(folder);
    rotate("copytruncate");
    Reading.append(log, "\"value\":2}\n");
    catchUp(folder);
    Reading.append(log, "{\"key\":\"c\",\"value\":3}\n");

    assertThat(catchUp(folder)).isOne();
    assertThat(read).containsExactly(new Row("a", 1), new Row("c", 3));
  }

  private String nextRow() {
    written.add(new Row("k" + written.size(), written.size()));
    return "k%d,%<d\n".formatted(written.size() - 1);
  }

  private void rotate(String mode) throws IOException, InterruptedException {
    Path settings =
        Files.writeString(
            work.resolve("logrotate.conf"),
            "%s {\nrotate 9\n%s\n}\n".formatted(log, mode.replace(';', '\n')));
    Files.setPosixFilePermissions(settings, PosixFilePermissions.fromString("rw-------"));
    Process logrotate =
        new ProcessBuilder(
                LOGROTATE.toString(),
                "--force",
                "--state",
                work.resolve("status").toString(),
                settings.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(logrotate.getInputStream().readAllBytes(), UTF_8);
    assertThat(logrotate.waitFor()).as(output).isZero();
  }

  /** Returns how many rows the job has rejected in its life. */
  private long catchUp(Path input) {
    try (Job job = engine.start(pipeline(input))) {
      job.catchUp();
      job.await();
      return job.status().rejected();
    }
  }

  private Pipeline pipeline(Path input) {
    Pipeline pipeline = Pipeline.named(folder.getFileName().toString()).parallelism(3);
    pipeline
        .source("rows", Csv.read(input, Row.class).orJsonLines().following())
        .droppingRejected()
        .sink(
            "out",
            Sinks.delivering(
                Codec.ofRecord(Row.class),
                delivery ->
                    read.addAll(delivered.add(delivery.id()) ? delivery.records() : List.of())));
    return pipeline;
  }
}
