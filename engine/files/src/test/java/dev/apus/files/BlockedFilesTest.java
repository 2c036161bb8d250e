package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.JobStatus.BlockedPartition;
import dev.apus.Pipeline;
import dev.apus.connector.Sinks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Followed files that have input which cannot be read yet. */
class BlockedFilesTest {
  record Row(String key, int value) {}

  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String HEADER = "key,value\n";
  private static final AtomicInteger JOBS = new AtomicInteger();

  private static Engine engine;

  @TempDir Path input;

  @BeforeAll
  static void startEngine(@TempDir Path folder) {
    engine = Engine.embedded(folder);
  }

  @AfterAll
  static void closeEngine() {
    engine.close();
  }

  @Test
  void anOpenQuoteIsReportedWhereverItIsUntilItIsRemoved() throws IOException {
    write("good.csv", HEADER + "a,1\n");
    write("header.csv", "key,\"value\nb,1\n");
    write("first.csv", HEADER + "\"c,1\nc,2\n");
    write("later.csv", HEADER + "d,1\n\"d,2\nd,3\n");
    try (Job job = follow()) {
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(job.status().blockedPartitions())
                      .map(
                          blocked ->
                              blocked.partition() + ": " + blocked.reason().split(" that is")[0])
                      .containsExactlyInAnyOrder(
                          "header.csv: The row at line 1 opens a quote",
                          "first.csv: The row at line 2 opens a quote",
                          "later.csv: The row at line 3 opens a quote"));
      assertThat(job.status().progress()).hasValue(28.0 / (14 + 15 + 19 + 23));

      write("header.csv", HEADER + "b,1\n");
      Files.delete(input.resolve("first.csv"));
      write("later.csv", HEADER + "d,1\nd,2\nd,3\n");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                JobStatus status = job.status();
                assertThat(status.blockedPartitions()).isEmpty();
                assertThat(status.read()).isEqualTo(5);
                assertThat(status.progress()).hasValue(1);
              });
    }
  }

  @Test
  void aLineWithoutAnEndIsReportedOnlyOnceItsWriterHasLeftIt() throws IOException {
    write("being-written.csv", HEADER + "a,1\na,");
    write("whole.csv", HEADER + "b,1\r\n");
    write("left.csv", HEADER + "c,1\nc,2");
    write("empty.csv", HEADER);
    for (String name : new String[] {"whole.csv", "left.csv", "empty.csv"}) {
      Files.setLastModifiedTime(input.resolve(name), FileTime.from(Instant.EPOCH));
    }
    try (Job job = follow()) {
      job.catchUp().toCompletableFuture().join();

      assertThat(job.status().blockedPartitions())
          .map(BlockedPartition::message)
          .containsExactly(
              "left.csv of source 'rows' cannot be read further. Line 3 has no line end. If it is complete, add one.");
    }
  }

  @Test
  void aFileThatGrowsWithoutBeingReadIsMeasuredAgain() throws IOException {
    Path file = write("a.csv", HEADER + "a,1\n");
    try (Job job = follow()) {
      await().atMost(PATIENCE).until(() -> job.status().progress().orElse(0) == 1);
      Reading.append(file, "x".repeat(14));
      await()
          .atMost(PATIENCE)
          .untilAsserted(() -> assertThat(job.status().progress()).hasValue(0.5));
    }
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(input.resolve(name), text);
  }

  private Job follow() {
    Pipeline pipeline = Pipeline.named("blocked-" + JOBS.incrementAndGet()).parallelism(2);
    pipeline.source("rows", Csv.read(input, Row.class).following()).sink("out", Sinks.discarding());
    return engine.start(pipeline);
  }
}
