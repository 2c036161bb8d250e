package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Partitions that appear, vanish and grow are never skipped or read twice in silence. */
class PartitionsTest {
  private static final List<Integer> NUMBERS = IntStream.range(0, 100).boxed().toList();

  private final Results<Integer> results = new Results<>(Codec.INT);

  @Test
  void aBoundedJobStopsForAPartitionThatIsMissingAndGoesOnWhenItIsBack() {
    ListSource<Integer> source = ListSource.of(Codec.INT, NUMBERS);
    Simulation simulation = Simulation.calm().start(copying(source, results));
    simulation.runUntil(() -> results.size() > 10);
    simulation.drain();

    source.remove("p0");
    assertThatThrownBy(() -> simulation.start(copying(source, results)).await())
        .hasMessageContainingAll("p0 is missing", "Put it back");
    simulation.start(copying(source.add("p0", NUMBERS), results)).await();
    assertThat(results.records()).isEqualTo(NUMBERS);
  }

  @Test
  void aStoppedBoundedJobReadsNewPartitionsWhicheverSubtaskTheyFallTo() {
    ListSource<Integer> source = ListSource.of(Codec.INT, NUMBERS);
    Simulation simulation = Simulation.calm().start(copying(source, results));
    simulation.runUntil(() -> results.size() > 10);
    simulation.drain();

    simulation
        .start(copying(source.add("p1", List.of(-1)).add("p2", List.of(-2)), results))
        .await();
    assertThat(results.records()).hasSize(102).contains(-1, -2);
  }

  @Test
  void whatWasCaughtUpWithCanBeDeleted() {
    Simulation.forSeeds(
        150,
        simulation -> {
          Results<Integer> copied = new Results<>(Codec.INT);
          ListSource<Integer> source = ListSource.following(Codec.INT);
          for (int part = 0; part < 3; part++) {
            simulation
                .start(
                    copying(
                        source.add("p" + part, NUMBERS.subList(10 * part, 10 * part + 10)), copied))
                .catchUp();
            source.remove("p" + part);
          }
          assertThat(simulation.start(copying(ListSource.bounded(Codec.INT), copied)).await())
              .isEqualTo(Job.Outcome.FINISHED);
          assertThat(copied.records()).containsExactlyInAnyOrderElementsOf(NUMBERS.subList(0, 30));
        });
  }

  @Test
  void aPartitionThatIsAwayGoesOnWhereItWasThroughFaultsAndARescale() {
    Simulation.forSeeds(
        100,
        simulation -> {
          Results<Integer> copied = new Results<>(Codec.INT);
          ListSource<Integer> source =
              ListSource.following(Codec.INT).add("p0", NUMBERS.subList(0, 10));
          simulation.start(copying(source, copied)).catchUp();
          source.remove("p0");
          simulation.start(copying(source, copied)).catchUp();
          simulation.start(copying(source, copied).parallelism(3)).catchUp();
          simulation.start(copying(source.add("p0", NUMBERS.subList(0, 20)), copied)).catchUp();

          assertThat(copied.records()).containsExactlyInAnyOrderElementsOf(NUMBERS.subList(0, 20));
        });
  }

  @Test
  void onlyNewPartitionsMakeRoomAndThoseThatWentFirstAreForgotten() {
    ListSource<Integer> source = ListSource.following(Codec.INT).add("zero", List.of(0));
    Pipeline pipeline = Pipeline.named("many").parallelism(1);
    pipeline.source("numbers", source).sink("results", results.sink());
    Simulation simulation = Simulation.calm();
    simulation.start(pipeline).catchUp();
    List<String> names = IntStream.range(0, 10_000).mapToObj(i -> "p" + i).toList();
    source.remove("zero");
    names.forEach(name -> source.add(name, List.of(1)));
    simulation.start(pipeline).catchUp();
    names.forEach(source::remove);
    simulation.start(pipeline).catchUp();
    source.add("new", List.of(2));
    simulation.start(pipeline).catchUp();

    names.forEach(name -> source.add(name, List.of(1)));
    source.add("zero", List.of(0));
    simulation.start(pipeline).catchUp();
    assertThat(results.records()).hasSize(10_003).endsWith(2, 0);
  }

  @Test
  void aBoundedJobThatLacksAPartitionDrainsSoThatItCanBeChanged() {
    ListSource<Integer> source = ListSource.of(Codec.INT, NUMBERS);
    Simulation simulation = Simulation.calm().start(copying(source, results));
    simulation.runUntil(() -> results.size() > 10);
    simulation.drain();
    assertThatThrownBy(
            () -> simulation.start(copying(ListSource.bounded(Codec.INT), results)).await())
        .hasMessageContaining("p0 is missing");

    Pipeline changed = Pipeline.named("copy");
    changed
        .source("numbers", ListSource.following(Codec.INT))
        .watermarks(Watermarks.ofMillis(number -> number, Duration.ZERO))
        .sink("results", results.sink());
    assertThat(simulation.start(changed).catchUp()).isEqualTo(Job.Outcome.DRAINED);
  }

  @Test
  void aJobThatCanUseNoneOfItsInputFailsWithAnExample() {
    Pipeline pipeline = Pipeline.named("unusable");
    pipeline
        .source("numbers", ListSource.of(Codec.INT, List.of(1, 2)))
        .watermarks(
            Watermarks.<Integer>ofMillis(number -> Long.MAX_VALUE / 2, Duration.ZERO)
                .rejectingBeyond(Duration.ZERO))
        .droppingRejected()
        .sink("results", results.sink());

    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("rejected all 2 records", "such as p0:", "too far in the future");
  }

  @Test
  void catchingUpEndsThoughAPartitionGrowsFasterThanItIsRead() {
    ListSource<Integer> source = ListSource.following(Codec.INT).add("p0", NUMBERS);
    Pipeline pipeline = Pipeline.named("outpaced");
    pipeline
        .source("numbers", source)
        .atMost(100)
        .sink("feedback", Sinks.delivering(Codec.INT, delivery -> source.add("p0", NUMBERS)));
    Simulation simulation = Simulation.calm().start(pipeline);
    assertThat(simulation.catchUp()).isEqualTo(Job.Outcome.DRAINED);
    assertThat(simulation.status().read()).isGreaterThanOrEqualTo(100);
  }

  private static Pipeline copying(ListSource<Integer> source, Results<Integer> results) {
    Pipeline pipeline = Pipeline.named("copy").parallelism(2);
    pipeline.source("numbers", source).atMost(100).sink("results", results.sink());
    return pipeline;
  }
}
