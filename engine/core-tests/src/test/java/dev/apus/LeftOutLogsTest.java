package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A start that leaves out a log, or its retention, deletes nothing. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public class LeftOutLogsTest {
  private static final Duration DAY = Duration.ofDays(1);

  private Engine engine;
  private String name;
  private ListSource<Integer> numbers;

  protected Engine newEngine(Path folder) {
    return Engine.embedded(folder);
  }

  @BeforeAll
  protected void open(@TempDir Path folder) {
    engine = newEngine(folder);
  }

  @BeforeEach
  protected void newJob() {
    name = "job-" + UUID.randomUUID();
    numbers = ListSource.following(Codec.INT).add("p0", List.of(1));
  }

  @AfterAll
  protected void close() {
    engine.close();
  }

  @Test
  protected void aJournaledStreamMustBeDroppedAndThenDoesNotPassForWhole() {
    run(reading(stream -> stream.journaled("log", DAY)), job -> {});
    numbers.add("p0", List.of(2));

    assertThatThrownBy(() -> engine.start(reading(stream -> {})))
        .hasMessageContainingAll("stream 'log'", "dropStep(\"log\")");
    assertThatThrownBy(() -> engine.start(reading(stream -> stream.subscription("log"))))
        .hasMessageContaining("another name");
    run(reading(stream -> stream.journaled("log", DAY)), job -> {});
    assertThat(replayed()).containsExactly(1, 2);

    run(reading(stream -> {}).dropStep("log"), job -> {});
    run(reading(stream -> stream.journaled("log", DAY)), job -> {});
    assertThatThrownBy(this::replayed).hasMessageContaining("does not have its first records");
  }

  @Test
  protected void anInboxKeepsItsRetentionUntilItIsGivenAnother() {
    run(with(pipeline -> pipeline.inbox("log", Codec.INT, DAY)), job -> send(job, 1));
    run(withInbox(), job -> send(job, 2));
    assertThat(replayed()).containsExactly(1, 2);

    run(with(pipeline -> pipeline.inbox("log", Codec.INT, Duration.ZERO)), job -> {});
    assertThatThrownBy(this::replayed).hasMessageContaining("does not have its first records");
  }

  @Test
  protected void anInboxMustBeDropped() {
    try (Job job = engine.start(withInbox())) {
      Jobs.catchUp(job);
      send(job, 1);
    }
    assertThatThrownBy(() -> engine.start(reading(stream -> {})))
        .hasMessageContainingAll("'log'", "dropStep");

    Results<Integer> read = new Results<>(Codec.INT);
    run(with(pipeline -> pipeline.inbox("log", Codec.INT).sink("read", read.sink())), job -> {});
    assertThat(read.records()).containsExactly(1);
  }

  @Test
  protected void aSubscriptionComesBackWithWhatWasNotAcknowledged() {
    run(reading(stream -> stream.subscription("log")), job -> {});
    run(reading(stream -> {}), job -> {});

    try (Job job = engine.start(reading(stream -> stream.subscription("log")))) {
      assertThat(Collector.on(job.subscription("log", Codec.INT), 1, any -> true).awaitValues(1))
          .containsExactly(1);
    }
  }

  private Pipeline with(Consumer<Pipeline> steps) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    steps.accept(pipeline);
    return pipeline;
  }

  private Pipeline withInbox() {
    return with(pipeline -> pipeline.inbox("log", Codec.INT));
  }

  private Pipeline reading(Consumer<DataStream<Integer>> steps) {
    return with(pipeline -> steps.accept(pipeline.source("numbers", numbers)));
  }

  private void run(Pipeline pipeline, Consumer<Job> action) {
    try (Job job = engine.start(pipeline)) {
      action.accept(job);
      Jobs.catchUp(job);
    }
  }

  private static void send(Job job, int number) {
    job.inbox("log", Codec.INT).send(number, "producer", number).toCompletableFuture().join();
  }

  private List<Integer> replayed() {
    Results<Integer> results = new Results<>(Codec.INT);
    Pipeline pipeline = Pipeline.named("replay-" + UUID.randomUUID()).parallelism(1);
    pipeline
        .source("log", engine.journal().replay(name, "log", Codec.INT))
        .sink("all", results.sink());
    run(pipeline, Job::await);
    return results.records();
  }
}
