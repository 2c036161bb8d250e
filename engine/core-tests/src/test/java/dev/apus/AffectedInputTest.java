package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.migration.AffectedAccount;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ReducingState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** After a crash, corrected Swift code goes on, and the journal says what that bears on. */
class AffectedInputTest {
  private final Simulation simulation = Simulation.calm();
  private final ListSource<Long> numbers = ListSource.following(Codec.LONG);
  private final Results<Long> results = new Results<>(Codec.LONG);

  @Test
  void theKeysWhoseReplayDiffersAreListedAndNoOthers() {
    simulation.start(summing(1, number -> number % 10 == 3 ? -number : number));
    feed(13L);
    // That one is in a cut, and the others are under way.
    simulation.runFor(5000);
    feed(21L);
    feed(23L);
    feed(24L);

    simulation.start(summing(2, number -> number).acceptLossOrRepeats("sum")).catchUp();

    assertThat(account()).containsExactly(new Affected.Key("sum", "23"));
    assertThat(simulation.scan("sum", Jobs.COUNT, Codec.LONG))
        .isEqualTo(Map.of(13L, -13L, 21L, 21L, 23L, 23L, 24L, 24L));
    assertThat(results.records()).containsExactly(-13L, 21L, -23L, 24L);
  }

  @Test
  void aCrashBetweenTheReplayAndTheNewGenerationLosesNoEntry() {
    simulation.start(summing(1, number -> -number));
    simulation.runFor(5000);
    feed(23L);
    Pipeline fixed = summing(2, number -> number).acceptLossOrRepeats("sum");

    crashOnceDrained();
    assertThatThrownBy(() -> simulation.start(fixed)).hasMessage("crash");
    simulation.start(fixed).catchUp();

    assertThat(account()).containsExactly(new Affected.Key("sum", "23"));
  }

  @Test
  void forAStepThatIsFusedIntoASourceTheReadsAreListed() {
    simulation.start(mapping(1, number -> number == 5 ? 0 : number, false));
    feed(1L, 2L, 3L);
    feed(4L, 5L);
    feed(6L);

    simulation.start(mapping(2, number -> number, false).acceptLossOrRepeats("map")).catchUp();

    assertThat(account()).contains(new Affected.Records("numbers", "p0", 4, 5));
    assertThat(account()).filteredOn(Affected.Records.class::isInstance).hasSize(1);
  }

  @Test
  void forAStepThatKeepsNoRecordAllThatWasUnderWayIsListed() {
    simulation.start(mapping(1, number -> -number, true));
    feed(1L, 2L);
    feed(3L);

    simulation.start(mapping(2, number -> number, true).acceptLossOrRepeats("map")).catchUp();

    assertThat(account())
        .contains(
            new Affected.Records("numbers", "p0", 1, 2),
            new Affected.Records("numbers", "p0", 3, 3));
  }

  @Test
  void whateverFailsMeanwhileEveryKeyWithAWrongResultIsListedOrWasInACut() {
    Simulation.forSeeds(
        40,
        faulty -> {
          AffectedInputTest run = new AffectedInputTest();
          faulty.start(run.summing(1, number -> -number));
          for (long number = 1; number <= 12; number++) {
            run.numbers.add("p0", List.of(number));
            faulty.runFor(faulty.random().nextInt(60));
          }

          faulty.start(run.summing(2, number -> number).acceptLossOrRepeats("sum")).catchUp();

          Map<Long, Long> state = faulty.scan("sum", Jobs.COUNT, Codec.LONG);
          assertThat(accountIn(faulty))
              .containsExactlyInAnyOrderElementsOf(
                  run.results.records().stream()
                      .filter(result -> result < 0 && state.get(-result) > 0)
                      .map(result -> new Affected.Key("sum", String.valueOf(-result)))
                      .toList());
        });
  }

  private void crashOnceDrained() {
    List<LedgerRecord> manifests = simulation.ledgers().get("fixed/manifest");
    if (Manifest.fromBytes(manifests.get(manifests.size() - 1).payload()).status()
        == Manifest.Status.DRAINED) {
      throw new IllegalArgumentException("crash");
    }
    simulation.after(1, this::crashOnceDrained);
  }

  private void feed(Long... records) {
    int before = results.size();
    numbers.add("p0", List.of(records));
    simulation.runUntil(() -> results.size() == before + records.length);
  }

  private Set<Affected> account() {
    return accountIn(simulation);
  }

  private static Set<Affected> accountIn(Simulation simulation) {
    var ledgers = simulation.ledgers();
    return Set.copyOf(
        AffectedAccount.of("fixed", ledgers.keySet(), (id, each) -> ledgers.get(id).forEach(each)));
  }

  private Pipeline summing(int version, LongUnaryOperator value) {
    Pipeline pipeline = Pipeline.named("fixed").parallelism(1);
    sum(pipeline.source("numbers", numbers), value).version(version).sink("out", results.sink());
    return pipeline;
  }

  private Pipeline mapping(int version, LongUnaryOperator value, boolean isRelay) {
    Pipeline pipeline = Pipeline.named("fixed").parallelism(1);
    DataStream<Long> source = pipeline.source("numbers", numbers);
    DataStream<Long> mapped =
        (isRelay ? source.rebalance() : source)
            .map("map", Codec.LONG, value::applyAsLong)
            .version(version);
    sum(mapped, number -> number).sink("out", results.sink());
    return pipeline;
  }

  private static StepStream<Long> sum(DataStream<Long> numbers, LongUnaryOperator value) {
    return numbers
        .keyBy(number -> number, Codec.LONG)
        .swift(
            "sum",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> sum = context.register(Jobs.COUNT);
              return number -> out.emit(sum.add(value.applyAsLong(number)));
            });
  }
}
