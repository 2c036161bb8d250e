package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A source drops nothing unasked, and both ways on work on the job that has just failed. */
class BadRowsTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private record Row(int number, String text) {}

  private static final Codec<Row> ROWS = Codec.ofRecord(Row.class);
  private static final List<Integer> GOOD =
      IntStream.range(0, 60).filter(number -> number != 20).boxed().toList();

  private final String name = ENGINE.newName();
  private final ListSource<Row> source =
      ListSource.bounded(ROWS).add("p0", rows(0, 30)).add("p1", rows(30, 60));
  private final Results<Integer> results = new Results<>(Codec.INT);
  private final Results<BadRecord> rejected = new Results<>(BadRecord.CODEC);

  @Test
  void theFirstBadRowFailsTheJobWhichGoesOnOnceRejectedIsRead() {
    try (Job job = ENGINE.start(pipeline(rows -> {}))) {
      assertThatThrownBy(job::await)
          .hasMessageContainingAll("'rows'", "p0:21", "text", "rejected()", "droppingRejected()");
    }
    try (Job job = ENGINE.start(pipeline(this::keepRejected))) {
      assertThat(job.await()).isEqualTo(Job.Outcome.FINISHED);
    }
    assertThat(results.records()).containsExactlyInAnyOrderElementsOf(GOOD);
    assertThat(rejected.records()).extracting(BadRecord::offset).containsExactly(21L);
  }

  @Test
  void neitherWayOnLosesARowThroughCrashes() {
    Simulation.forSeeds(
        40,
        simulation -> {
          BadRowsTest run = new BadRowsTest();
          boolean keeps = simulation.random().nextBoolean();
          assertThatThrownBy(() -> simulation.start(run.pipeline(rows -> {})).await())
              .hasMessageContaining("p0:21");
          simulation
              .start(run.pipeline(keeps ? run::keepRejected : SourceStream::droppingRejected))
              .await();

          assertThat(run.results.records()).containsExactlyInAnyOrderElementsOf(GOOD);
          assertThat(run.rejected.records()).hasSize(keeps ? 1 : 0);
          assertThat(simulation.status().rejected()).isEqualTo(1);
        });
  }

  @Test
  void askingForRejectedIsNotReadingIt() {
    assertThatThrownBy(() -> Simulation.calm().start(pipeline(SourceStream::rejected)).await())
        .hasMessageContaining("p0:21");
  }

  @Test
  void aRowThatWasDroppedIsDroppedAgainInAReplay() {
    Simulation simulation = Simulation.calm();
    simulation.drop(message -> true);
    simulation.start(pipeline(SourceStream::droppingRejected));
    simulation.runFor(3000);
    assertThat(simulation.status().rejected()).isEqualTo(1);
    assertThat(results.records()).isEmpty();

    simulation.drop(message -> false);
    simulation.start(pipeline(rows -> {})).await();
    assertThat(results.records()).containsExactlyInAnyOrderElementsOf(GOOD);
  }

  private void keepRejected(SourceStream<Row> rows) {
    rows.rejected().sink("rejected", rejected.sink());
  }

  private Pipeline pipeline(Consumer<SourceStream<Row>> options) {
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    SourceStream<Row> rows = pipeline.source("rows", source);
    options.accept(rows);
    rows.map("number", Codec.INT, Row::number).rebalance().sink("results", results.sink());
    return pipeline;
  }

  private static List<Row> rows(int from, int to) {
    return IntStream.range(from, to).mapToObj(n -> new Row(n, n == 20 ? null : "text")).toList();
  }
}
