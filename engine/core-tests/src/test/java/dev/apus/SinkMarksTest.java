package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Mark;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.MarkedSink;
import dev.apus.support.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens when a sink's destination and its ledger have different pasts. */
class SinkMarksTest {
  @TempDir Path folder;
  private final Results<Long> results = new Results<>(Codec.LONG);
  private final Map<String, Mark> marks = results.marks;
  private final ListSource<Long> numbers = ListSource.following(Codec.LONG);
  private boolean hasFilter;

  @ParameterizedTest(name = "at parallelism {0}, with a new step: {1}")
  @CsvSource({"1, false", "2, false", "1, true"})
  void aJournalThatIsPutBackStopsTheJobUntilItsSinkIsReset(int parallelism, boolean isChanged)
      throws IOException {
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      add(engine, 1, 1L);
    }
    copy(folder.resolve("state"), folder.resolve("copy"));
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      add(engine, 1, 2L);
    }

    hasFilter = isChanged;
    try (Engine engine = Engine.embedded(folder.resolve("copy"))) {
      assertThatThrownBy(() -> add(engine, parallelism, 3L))
          .hasMessageContainingAll("sink 'out'", "older copy", "resetSink(\"job\", \"out\")");
      engine.resetSink("job", "out");
      add(engine, parallelism, 4L);
    }

    assertThat(results.records()).containsSubsequence(1L, 2L, 3L, 4L);
  }

  @Test
  void aDestinationThatHasGoneBackOrLostItsMarkStopsTheJobEachTime() {
    try (Engine engine = Engine.embedded(folder)) {
      add(engine, 1, 1L);
      Map<String, Mark> earlier = Map.copyOf(marks);
      add(engine, 1, 2L);

      marks.putAll(earlier);
      assertThatThrownBy(() -> add(engine, 1, 3L)).hasMessageContaining("lost what it was sent");
      engine.resetSink("job", "out");
      add(engine, 1, 4L);

      marks.clear();
      hasFilter = true;
      assertThatThrownBy(() -> add(engine, 1, 5L)).hasMessageContaining("names no epoch");
    }
    assertThat(results.records()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void aCopyThatIsRestoredIsANewJobToItsSinks() {
    try (Engine engine = Engine.embedded(folder.resolve("state"));
        Engine other = Engine.embedded(folder.resolve("other"))) {
      add(engine, 1, 1L);
      engine.saveCopy("job", folder.resolve("job.zip"));
      other.restoreCopy(folder.resolve("job.zip"), "job");
      add(other, 1, 2L);
    }
    assertThat(results.records()).containsExactly(1L, 2L);
  }

  @Test
  void onlyASinkOfAClosedJobCanBeReset() {
    try (Engine engine = Engine.embedded(folder)) {
      try (Job job = engine.start(pipeline(1))) {
        assertThatThrownBy(() -> engine.resetSink(job.name(), "out")).hasMessageContaining("open");
      }
      assertThatThrownBy(() -> engine.resetSink("job", "in")).hasMessageContaining("It has [out]");
      assertThatThrownBy(() -> engine.resetSink("other", "out")).hasMessageContaining("no job");
    }
  }

  @Test
  void aDeliveryFromAJournalThatIsPutBackDoesNotTakeAnOldId() throws IOException {
    deliver(folder.resolve("state"), 1L);
    copy(folder.resolve("state"), folder.resolve("copy"));
    deliver(folder.resolve("state"), 2L);
    deliver(folder.resolve("copy"), 3L);

    assertThat(results.records()).containsExactly(1L, 2L, 3L);
  }

  private void deliver(Path state, long number) {
    Pipeline pipeline = Pipeline.named("job");
    pipeline.inbox("in", Codec.LONG).sink("out", results.sink());
    try (Engine engine = Engine.embedded(state)) {
      Job job = engine.start(pipeline);
      job.inbox("in", Codec.LONG).send(number).toCompletableFuture().join();
      Jobs.catchUp(job);
    }
  }

  private void add(Engine engine, int parallelism, long number) {
    numbers.add("p0", List.of(number));
    try (Job job = engine.start(pipeline(parallelism))) {
      Jobs.catchUp(job);
    }
  }

  private Pipeline pipeline(int parallelism) {
    Pipeline pipeline = Pipeline.named("job").parallelism(parallelism);
    DataStream<Long> in = pipeline.source("in", numbers);
    (hasFilter ? in.filter("fix", number -> true) : in)
        .sink("out", new MarkedSink<>(results.sink(), marks));
    return pipeline;
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }
}
