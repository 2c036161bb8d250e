package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An output folder and a journal that disagree stop the job, and readers never make them. */
class OutputMarksTest {
  /** Fails its job when the journal names an epoch, before or after that is published. */
  private record Crashing(Sink<String, String> sink, boolean publishes)
      implements Sink<String, String> {
    @Override
    public Codec<String> stagedCodec() {
      return sink.stagedCodec();
    }

    @Override
    public SinkWriter<String, String> open(SinkContext context) throws Exception {
      SinkWriter<String, String> writer = sink.open(context);
      return new SinkWriter<>() {
        @Override
        public void write(String line) throws Exception {
          writer.write(line);
        }

        @Override
        public String prepare(long epoch) throws Exception {
          return writer.prepare(epoch);
        }

        @Override
        public void publish(String staged) throws Exception {
          if (publishes) {
            writer.publish(staged);
          }
          throw new ApusException(FailingSink.MESSAGE);
        }
      };
    }
  }

  private static Engine engine;

  @TempDir Path output;
  @TempDir Path other;

  @BeforeAll
  static void startEngine(@TempDir Path state) {
    engine = Engine.embedded(state);
  }

  @AfterAll
  static void stopEngine() {
    engine.close();
  }

  @Test
  void aReaderMayRemoveAFileThatTheJournalDoesNotYetKnowToBePublished() throws Exception {
    crashWith("a", /* publishes= */ true);
    assertThat(delete("*.txt")).isOne();
    run(engine, Text.write(output), 1, "b");
    assertThat(linesIn(output)).containsExactly("b");
  }

  @Test
  void aStagedFileThatWasDeletedStopsTheJobUntilItsSinkIsReset() throws Exception {
    run(engine, Text.write(output), 1, "a");
    crashWith("b", /* publishes= */ false);
    assertThat(delete(".*.staged")).isOne();
    for (int start = 0; start < 2; start++) {
      assertThatThrownBy(() -> run(engine, Text.write(output), 1))
          .hasMessageContainingAll(".staged, which is gone", "resetSink");
    }
    engine.resetSink(job(), "out");
    run(engine, Text.write(output), 1, "c");
    assertThat(linesIn(output)).containsExactlyInAnyOrder("a", "c");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherFolderStopsAJobThatHasAnEpochPendingUntilItsOwnIsBack(boolean wasPublished)
      throws Exception {
    crashWith("a", wasPublished);
    for (int start = 0; start < 2; start++) {
      assertThatThrownBy(() -> run(engine, Text.write(other), 1))
          .hasMessageContainingAll(other.toString(), "not mounted");
    }
    run(engine, Text.write(output), 1);
    assertThat(linesIn(output)).containsExactly("a");
  }

  @Test
  void aJobWithNothingPendingTakesANewOrAnEmptiedFolder() throws Exception {
    run(engine, Text.write(other), 1, "a");
    run(engine, Text.write(output), 1, "b");
    assertThat(delete("*")).isEqualTo(2);
    run(engine, Text.write(output), 1, "c");
    assertThat(linesIn(other)).containsExactly("a");
    assertThat(linesIn(output)).containsExactly("c");
  }

  @Test
  void aFolderThatLacksLaterResultsStopsTheJob() {
    run(engine, Text.write(output), 1, "a");
    run(engine, Text.write(other), 1, "b");
    assertThatThrownBy(() -> run(engine, Text.write(output), 1, "c"))
        .hasMessageContainingAll("lost what it was sent", "resetSink");
  }

  @Test
  void aSubtaskKeepsOneMarkThroughRestartsAndRescales() throws Exception {
    for (int parallelism : List.of(2, 2, 1, 2)) {
      run(engine, Text.write(output), parallelism, "a", "b", "c");
    }
    assertThat(linesIn(output)).hasSize(12);
    assertThat(delete(".*")).isBetween(1, 2);
  }

  @Test
  void aStateFolderThatIsPutBackRepeatsNothingInSilence() throws Exception {
    Path state = other.resolve("state");
    Path copy = other.resolve("copy");
    try (Engine original = Engine.embedded(state)) {
      run(original, Text.write(output), 1, "a");
    }
    try (Stream<Path> files = Files.walk(state)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(state.relativize(file)));
      }
    }
    try (Engine original = Engine.embedded(state)) {
      run(original, Text.write(output), 1, "b");
    }
    delete("*.txt");
    try (Engine restored = Engine.embedded(copy)) {
      assertThatThrownBy(() -> run(restored, Text.write(output), 1))
          .hasMessageContainingAll("hidden mark", "older copy", "resetSink");
      restored.resetSink(job(), "out");
      run(restored, Text.write(output), 1, "c");
    }
    assertThat(linesIn(output)).containsExactly("c");
  }

  @Test
  void aMarkThatAnotherSubtaskLeftInALaterGenerationIsAheadToo() throws Exception {
    run(engine, Text.write(output), 1, "a");
    try (DirectoryStream<Path> marks = Files.newDirectoryStream(output, ".*.mark")) {
      String name = marks.iterator().next().getFileName().toString();
      Files.createFile(output.resolve(name.replace("-0001-0000-", "-0002-0001-")));
    }
    assertThatThrownBy(() -> run(engine, Text.write(output), 1))
        .hasMessageContainingAll("generation 2", "older copy");
  }

  @Test
  void theFirstReleaseLeftNoMarkAndItsEpochsArePublishedOrTakenToBe() throws Exception {
    SinkWriter<String, String> writer =
        Text.write(output).open(new CsvSinkTest.Writer("j", "out", 1, 0, 2));
    writer.publish(".out-j-0001-0000-000001-0000000006.staged");
    String staged = ".out-j-0001-0000-000001-0000000007.staged";
    Files.writeString(output.resolve(staged), "a\n");
    writer.publish(staged);
    assertThat(linesIn(output)).containsExactly("a");
    assertThat(output.resolve(".out-j-0001-0000-0000000007.mark")).exists();
  }

  /** Like some CIFS and FUSE mounts, this file system answers a sync with EINVAL. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aFolderThatCannotBeSyncedIsNoFailure() {
    assertThatCode(() -> Folders.sync(Path.of("/proc"))).doesNotThrowAnyException();
    assertThatThrownBy(() -> Folders.sync(other.resolve("gone"))).isInstanceOf(IOException.class);
  }

  private void crashWith(String line, boolean publishes) {
    assertThatThrownBy(() -> run(engine, new Crashing(Text.write(output), publishes), 1, line))
        .hasMessageContaining(FailingSink.MESSAGE);
  }

  private String job() {
    return output.getFileName().toString();
  }

  private void run(Engine on, Sink<String, String> sink, int parallelism, String... lines) {
    Pipeline pipeline = Pipeline.named(job()).parallelism(parallelism);
    pipeline.inbox("in", Codec.STRING).rebalance().sink("out", sink);
    try (Job job = on.start(pipeline)) {
      for (String line : lines) {
        job.inbox("in", Codec.STRING).send(line).toCompletableFuture().join();
      }
      job.catchUp();
      job.await();
    }
  }

  private int delete(String glob) throws IOException {
    int count = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(output, glob)) {
      for (Path file : files) {
        Files.delete(file);
        count++;
      }
    }
    return count;
  }

  private static List<String> linesIn(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String name : Text.lines(folder).partitions()) {
      lines.addAll(Files.readAllLines(folder.resolve(name)));
    }
    return lines;
  }
}
