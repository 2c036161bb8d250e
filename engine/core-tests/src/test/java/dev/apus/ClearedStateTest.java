package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.SharedEngine;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What was cleared stays cleared, and what was not stays whole. */
class ClearedStateTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  record Meter(String id, long total) {}

  /** Sets a key's total, or clears the key for a total of 0. */
  record Change(String key, long total) {}

  private static final ValueSpec<Meter> METER = States.value("meter", Codec.ofRecord(Meter.class));

  private final String name = ENGINE.newName();
  private final ListSource<Change> changes = ListSource.following(Codec.ofRecord(Change.class));

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void k8AClearedKeyIsStillAbsentWhenTheJournalIsTrimmed(boolean swift) {
    Simulation simulation = Simulation.calm();
    commitIn(simulation, swift, List.of(new Change("k", 8)));
    commitIn(simulation, swift, List.of(new Change("k", 0)));
    String ledger = name + "/1/meters/0";
    long clearedAt =
        simulation.ledgers().get(ledger).stream()
            .mapToLong(LedgerRecord::sequence)
            .max()
            .orElseThrow();
    while (simulation.ledgers().get(ledger).get(0).sequence() <= clearedAt) {
      commitIn(
          simulation,
          swift,
          IntStream.range(0, 3000).mapToObj(i -> new Change("other-" + i, 1)).toList());
    }
    simulation.restart();
    assertThat(simulation.scan("meters", METER, Codec.STRING)).hasSize(3000).doesNotContainKey("k");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void k9AKeyCanBeSetAgainInOneCommitOrAcrossThree(boolean swift) {
    commit(
        swift,
        new Change("one", 3),
        new Change("one", 0),
        new Change("one", 9),
        new Change("three", 3));
    commit(swift, new Change("three", 0));
    commit(swift, new Change("three", 9));
    assertThat(restored(swift))
        .containsExactlyInAnyOrder(new Meter("one", 9), new Meter("three", 9));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void k10ClearingOneKeyLeavesAnotherIntact(boolean swift) {
    commit(swift, new Change("p", 1), new Change("q", 2));
    commit(swift, new Change("p", 0));
    assertThat(restored(swift)).containsExactly(new Meter("q", 2));
  }

  @Test
  void stateThatOnlyGrowsIsWrittenOnceAndLeavesTheJournalWhenItIsCleared() {
    int keys = 4000;
    List<String> names = IntStream.range(0, keys).mapToObj(i -> i + "x".repeat(100)).toList();
    Simulation simulation = Simulation.calm();
    commitIn(simulation, false, names.stream().map(key -> new Change(key, 1)).toList());
    // A meter has its key once more.
    long stateBytes = keys * 2L * 104;
    assertThat(bytesOfMeters(simulation)).isBetween(stateBytes, stateBytes * 6 / 5);

    commitIn(simulation, false, names.stream().map(key -> new Change(key, 0)).toList());
    assertThat(bytesOfMeters(simulation)).isLessThan(stateBytes);
  }

  private long bytesOfMeters(Simulation simulation) {
    return simulation.ledgers().get(name + "/1/meters/0").stream()
        .mapToLong(record -> record.payload().length)
        .sum();
  }

  private void commitIn(Simulation simulation, boolean swift, List<Change> more) {
    changes.add("p0", more);
    simulation.start(pipeline(swift)).catchUp();
  }

  private void commit(boolean swift, Change... more) {
    changes.add("p0", List.of(more));
    try (Job job = ENGINE.start(pipeline(swift))) {
      Jobs.catchUp(job);
    }
  }

  private List<Meter> restored(boolean swift) {
    changes.remove("p0");
    ENGINE.reopen();
    try (Job job = ENGINE.start(pipeline(swift))) {
      return job.scan("meters", METER, Codec.STRING).map(KeyValue::value).toList();
    }
  }

  private Pipeline pipeline(boolean swift) {
    Processor<KeyedContext<String>, Change, String> meters =
        (context, out) -> {
          ValueState<Meter> meter = context.register(METER);
          return change -> {
            if (change.total == 0) {
              meter.clear();
            } else {
              meter.set(new Meter(change.key, change.total));
            }
          };
        };
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    KeyedStream<String, Change> keyed =
        pipeline.source("changes", changes).keyBy(Change::key, Codec.STRING);
    if (swift) {
      keyed.swift("meters", Codec.STRING, meters);
    } else {
      keyed.transform("meters", Codec.STRING, meters);
    }
    return pipeline;
  }
}
