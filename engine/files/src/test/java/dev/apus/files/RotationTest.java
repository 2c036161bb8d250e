package dev.apus.files;

import static dev.apus.files.Reading.append;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Followed files are known by their content, whatever happens to their names. */
class RotationTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static Engine engine;

  @TempDir Path folder;

  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final Set<String> delivered = ConcurrentHashMap.newKeySet();
  private Path log;

  /** The ways in which tools rotate a file. */
  enum Mode {
    RENAME,
    COPY_AND_TRUNCATE,
    COMPRESS
  }

  @BeforeAll
  static void start(@TempDir Path state) {
    engine = Engine.embedded(state);
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @BeforeEach
  void nameFile() {
    log = folder.resolve("in.log");
  }

  @ParameterizedTest
  @CsvSource({
    "RENAME,true",
    "RENAME,false",
    "COPY_AND_TRUNCATE,true",
    "COMPRESS,true",
    "COMPRESS,false"
  })
  void f3WhatWasRotatedWhileStoppedIsReadOn(Mode rotation, boolean watchesFolder)
      throws IOException {
    TextSource source = watchesFolder ? Text.lines(folder).matching("in.log*") : Text.lines(log);
    append(folder.resolve("other.txt"), "never\n");
    append(log, "a\nb\n");
    catchUp(source, 2);
    append(log, "c\n");
    rotate(rotation, 1);
    append(log, "d\n");
    catchUp(source, 3);
    catchUp(source, 1);
    assertThat(lines).containsExactlyInAnyOrder("a", "b", "c", "d");
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void rotationWhileRunningLosesAndRepeatsNothingEvenIfAllFilesBeginAlike(Mode rotation)
      throws IOException {
    List<String> written = new ArrayList<>();
    try (Job job = engine.start(pipeline(Text.lines(folder), 2))) {
      for (int round = 1; round <= 3; round++) {
        written.addAll(List.of("# banner", "early " + round));
        append(log, "# banner\nearly " + round + "\n");
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(lines).hasSameSizeAs(written));
        written.add("late " + round);
        append(log, "late " + round + "\n");
        rotate(rotation, round);
      }
      await().atMost(PATIENCE).untilAsserted(() -> assertThat(lines).hasSameSizeAs(written));
      assertThat(job.status().restarts()).isZero();
    }
    catchUp(Text.lines(folder), 2);
    assertThat(lines).containsExactlyInAnyOrderElementsOf(written);
  }

  @ParameterizedTest
  @CsvSource({"x,true", "x,false", "alpha,true", "alpha,false"})
  void f6ATruncatedFileIsReadAnewAndReported(String first, boolean whileRunning)
      throws IOException {
    PrintStream original = System.err;
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    System.setErr(new PrintStream(messages, true, StandardCharsets.UTF_8));
    append(log, "alpha\nbravo\n");
    catchUp(Text.lines(log), 1);
    Job running = whileRunning ? engine.start(pipeline(Text.lines(log), 1)) : null;
    if (running != null) {
      append(log, "\n");
      await().until(() -> lines.remove(""));
    }
    Files.writeString(log, first + "\n");
    try (Job unused = running != null ? running : engine.start(pipeline(Text.lines(log), 1))) {
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  lines.size() == 3
                      && messages
                          .toString(StandardCharsets.UTF_8)
                          .contains("in.log was truncated"));
    } finally {
      System.setErr(original);
    }
    assertThat(lines).containsExactly("alpha", "bravo", first);
  }

  @Test
  void aCopyThatIsThereAtAStartIsNotReadIfItsOriginalThenGoes() throws IOException {
    append(log, "a\n");
    catchUp(Text.lines(folder), 1);
    Files.writeString(folder.resolve("in.log.1"), "a\n");
    // However slow the start, the copy looks as if it had just been made.
    Files.setLastModifiedTime(
        folder.resolve("in.log.1"), FileTime.from(Instant.now().plus(PATIENCE)));
    catchUp(Text.lines(folder), 1);
    Files.writeString(log, "b\n");
    catchUp(Text.lines(folder), 1);
    assertThat(lines).containsExactly("a", "b");
  }

  @Test
  void aLongerCopyIsReadOnAndEqualFilesAreBothRead() throws IOException {
    append(log, "a\n");
    append(folder.resolve("twin.log"), "a\n");
    catchUp(Text.lines(folder), 2);
    Files.move(
        append(folder.resolve(".draft"), "a\nb\n"), log, StandardCopyOption.REPLACE_EXISTING);
    catchUp(Text.lines(folder), 2);
    assertThat(lines).containsExactlyInAnyOrder("a", "a", "b");
  }

  @Test
  @Tag("long-1")
  void aHundredThousandFilesMayBeAwayForAStart(@TempDir Path elsewhere) throws IOException {
    int count = 100_000;
    Path input = Files.createDirectory(folder.resolve("in"));
    for (int i = 0; i < count; i++) {
      Files.writeString(input.resolve("f" + i), i + "\n");
    }
    Pipeline pipeline = Pipeline.named("many").parallelism(2);
    pipeline.source("lines", Text.lines(input).following()).sink("out", Sinks.discarding());
    assertThat(committedBy(pipeline)).isEqualTo(count);

    Path away = Files.move(input, elsewhere.resolve("away"));
    Files.createDirectory(input);
    assertThat(committedBy(pipeline)).isEqualTo(count);

    Files.move(away, input, StandardCopyOption.REPLACE_EXISTING);
    append(input.resolve("f0"), "more\n");
    assertThat(committedBy(pipeline)).isEqualTo(count + 1);
  }

  @Test
  void aWrongGlobForOneStartRepeatsNothing() throws IOException {
    append(log, "a\n");
    append(folder.resolve("other.txt"), "x\n");
    catchUp(Text.lines(folder).matching("*.log"), 2);
    catchUp(Text.lines(folder).matching("*.txt"), 3);
    append(log, "b\n");
    catchUp(Text.lines(folder), 1);

    assertThat(lines).containsExactly("a", "x", "b");
  }

  @ParameterizedTest
  @CsvSource({"next.log,false", "next.log,true", "in.log,true", "in-2.log,false"})
  void aNewFileIsReadWholeThoughItBeginsAsADeletedOneDid(String name, boolean wasSeenGone)
      throws IOException {
    append(log, "a\n");
    catchUp(Text.lines(folder), 2);
    Files.delete(log);
    if (wasSeenGone) {
      catchUp(Text.lines(folder), 2);
    }
    append(folder.resolve(name), "a\nb\n");
    catchUp(Text.lines(folder), 2);

    assertThat(lines).containsExactly("a", "a", "b");
  }

  @Test
  void aGlobThatMissesTheCopyOfATruncatedFileForOneStartRepeatsNothing() throws IOException {
    append(log, "alpha\n".repeat(500));
    catchUp(Text.lines(folder), 1);
    rotate(Mode.COPY_AND_TRUNCATE, 1);
    append(log, "beta\n");
    catchUp(Text.lines(folder).matching("*.log"), 1);
    catchUp(Text.lines(folder), 1);

    assertThat(lines).hasSize(501);
  }

  @Test
  void aFileThatIsRenamedAtWillAndGrowsIsReadOn() throws IOException {
    append(log, "a\n");
    catchUp(Text.lines(folder), 2);
    append(Files.move(log, folder.resolve("done.txt")), "b\n");
    catchUp(Text.lines(folder), 2);

    assertThat(lines).containsExactly("a", "b");
  }

  @Test
  void aFileThatIsTruncatedAndWrittenAlikeIsReadAgain() throws IOException {
    append(log, "started\n");
    catchUp(Text.lines(log), 1);
    Files.writeString(log, "");
    catchUp(Text.lines(log), 1);
    append(log, "started\n");
    catchUp(Text.lines(log), 1);

    assertThat(lines).containsExactly("started", "started");
  }

  @Test
  void theRotatedFileIsReadOnThoughItsSuccessorHasAllThatWasRead() throws IOException {
    append(log, "started\n");
    catchUp(Text.lines(log), 1);
    append(log, "old\n");
    rotate(Mode.RENAME, 1);
    append(log, "started\nnew\n");
    catchUp(Text.lines(log), 1);

    assertThat(lines).containsExactlyInAnyOrder("started", "old", "started", "new");
  }

  private static long committedBy(Pipeline pipeline) {
    try (Job job = engine.start(pipeline)) {
      job.catchUp();
      job.await();
      return job.status().committed("out");
    }
  }

  private void rotate(Mode rotation, int number) throws IOException {
    Path old = folder.resolve("in.log." + number);
    switch (rotation) {
      case RENAME -> Files.move(log, old);
      case COPY_AND_TRUNCATE -> {
        Files.copy(log, old);
        Files.writeString(log, "");
      }
      case COMPRESS -> {
        Files.move(log, old);
        Files.write(
            folder.resolve(old.getFileName() + ".gz"), Reading.gzip(Files.readAllBytes(old)));
        Files.delete(old);
      }
    }
  }

  private void catchUp(TextSource source, int parallelism) {
    committedBy(pipeline(source, parallelism));
  }

  private Pipeline pipeline(TextSource source, int parallelism) {
    Pipeline pipeline = Pipeline.named(folder.getFileName().toString()).parallelism(parallelism);
    pipeline
        .source("lines", source.following())
        .sink(
            "out",
            Sinks.delivering(
                Codec.STRING,
                delivery ->
                    lines.addAll(delivered.add(delivery.id()) ? delivery.records() : List.of())));
    return pipeline;
  }
}
