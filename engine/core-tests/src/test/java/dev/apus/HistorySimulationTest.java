package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.drivers.archive.JournalView;
import dev.apus.internal.drivers.archive.PastStates;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.support.ListSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The state is lists, whose changes are appends: one that lost its beginning would show. */
class HistorySimulationTest {
  private static final int SEEDS = 60;
  private static final int KEYS = 5;
  private static final ListSpec<Integer> SEEN = States.list("seen", Codec.INT);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyDrainCanBeReadAfterCrashesCleaningAndRescales(boolean swift) {
    Simulation.forSeeds(
        SEEDS,
        simulation -> {
          Run run = new Run(simulation, swift);
          Map<Instant, Map<String, String>> drains = new TreeMap<>();
          for (int round = 0; round < 4; round++) {
            run.add(15);
            simulation.start(run.pipeline(run.anyParallelism()).retainHistory(Duration.ofDays(1)));
            simulation.catchUp();
            drains.put(run.now(), run.expected());
            simulation.runFor(5);
          }

          drains.forEach(
              (time, expected) -> {
                StoredState state = run.states.at(time);
                assertThat(shown(state)).as("at %s", time).isEqualTo(expected);
                assertThat(state.query("keep", SEEN, Codec.INT, 3).map(List::toString))
                    .contains(expected.get("3"));
              });
          assertThat(shown(run.states.present())).isEqualTo(run.expected());
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theRetentionIsAlwaysWholeAndWhatIsOlderIsWholeOrRefused(boolean swift) {
    Duration retention = Duration.ofSeconds(3);
    Simulation.forSeeds(
        SEEDS / 2,
        simulation -> {
          Run run = new Run(simulation, swift);
          simulation.start(run.pipeline(run.anyParallelism()).retainHistory(retention));
          Instant started = run.now();
          Map<Instant, Map<String, String>> settled = new TreeMap<>();
          for (int round = 0; round < 8; round++) {
            if (simulation.random().nextInt(4) == 0) {
              simulation.start(run.pipeline(run.anyParallelism()).retainHistory(retention));
            }
            run.add(10);
            while (!shown(run.states.present()).equals(run.expected())) {
              simulation.runFor(300);
            }
            settled.put(run.now(), run.expected());
            simulation.runFor(1 + simulation.random().nextInt(1000));

            Instant earliest = run.states.earliest().orElseThrow();
            Instant horizon = run.now().minus(retention);
            assertThat(earliest).isBeforeOrEqualTo(horizon.isAfter(started) ? horizon : started);
            for (int key = 0; key < KEYS; key++) {
              List<Integer> then =
                  run.states.at(earliest).query("keep", SEEN, Codec.INT, key).orElse(List.of());
              assertThat(then).isEqualTo(run.expected(key).subList(0, then.size()));
            }
            settled.forEach(
                (time, expected) -> {
                  if (time.isBefore(earliest)) {
                    assertThatThrownBy(() -> run.states.at(time))
                        .hasMessageContaining("history begins at " + earliest);
                  } else {
                    assertThat(shown(run.states.at(time))).as("at %s", time).isEqualTo(expected);
                  }
                });
          }
        });
  }

  @Test
  void anIdleJobGivesItsHistoryUpOnceTheRetentionHasPassed() {
    Duration retention = Duration.ofMinutes(5);
    Run run = withLongHistory(retention);
    Instant early = run.states.earliest().orElseThrow();
    long kept = run.bytes();
    assertThat(run.generations()).isEqualTo(2);

    run.simulation.restart();
    run.simulation.runFor(retention.toMillis() + 5000);

    assertThat(run.generations()).isEqualTo(1);
    assertThat(run.bytes()).isLessThan(kept / 3);
    assertThatThrownBy(() -> run.states.at(early)).hasMessageContaining("is not retained");
    assertThat(shown(run.states.at(run.now().minus(retention)))).isEqualTo(run.expected());
  }

  @Test
  void aRetentionIsRememberedUntilItIsSetToZero() {
    Run run = withLongHistory(Duration.ofDays(1));
    long kept = run.bytes();
    Instant earliest = run.states.earliest().orElseThrow();
    Object then = shown(run.states.at(earliest));

    run.simulation.start(run.pipeline(1)).drain();

    assertThat(run.bytes()).isGreaterThanOrEqualTo(kept);
    assertThat(run.states.earliest()).contains(earliest);
    assertThat(shown(run.states.at(earliest))).isEqualTo(then);

    run.simulation.start(run.pipeline(1).retainHistory(Duration.ZERO)).drain();

    assertThat(run.generations()).isEqualTo(1);
    assertThat(run.bytes()).isLessThan(kept / 3);
    assertThat(run.states.earliest()).isEmpty();
    assertThatThrownBy(() -> run.states.at(run.now())).hasMessageContaining("retains no history");
    assertThat(shown(run.states.present())).isEqualTo(run.expected());
  }

  /** Two generations, of which the second has written many times the size of its state. */
  private static Run withLongHistory(Duration retention) {
    Run run = new Run(Simulation.calm(), false);
    run.add(10);
    run.simulation.start(run.pipeline(2).retainHistory(retention)).catchUp();
    run.simulation.start(run.pipeline(1).retainHistory(retention));
    for (int round = 0; round < 40; round++) {
      run.add(50);
      run.simulation.runFor(1500);
    }
    return run;
  }

  private static Map<String, String> shown(StoredState state) {
    Map<String, String> lists = new HashMap<>();
    state.forEach(row -> assertThat(lists.put(row.key(), row.value())).isNull());
    return lists;
  }

  /** A job that lists the numbers of each remainder, and the view of its simulated disk. */
  private static final class Run implements JournalView {
    final Simulation simulation;
    final PastStates states;
    private final boolean swift;
    private final ListSource<Integer> source = ListSource.following(Codec.INT);
    private final List<Integer> numbers = new ArrayList<>();

    Run(Simulation simulation, boolean swift) {
      this.simulation = simulation;
      this.swift = swift;
      states = new PastStates(this, "lists", 1 << 30, simulation::now);
    }

    Pipeline pipeline(int parallelism) {
      Pipeline pipeline = Pipeline.named("lists").parallelism(parallelism);
      KeyedStream<Integer, Integer> keyed =
          pipeline.source("numbers", source).keyBy(number -> number % KEYS, Codec.INT);
      // The output is bulky, since the bytes that a ledger is given are what earns its cleaning.
      Processor<KeyedContext<Integer>, Integer, String> keep =
          (context, out) -> {
            ListState<Integer> seen = context.register(SEEN);
            return number -> {
              seen.add(number);
              out.emit("x".repeat(500));
            };
          };
      (swift
              ? keyed.swift("keep", Codec.STRING, keep)
              : keyed.transform("keep", Codec.STRING, keep))
          .sink("out", Sinks.discarding());
      return pipeline;
    }

    int anyParallelism() {
      return 1 + simulation.random().nextInt(3);
    }

    void add(int count) {
      List<Integer> more = IntStream.range(numbers.size(), numbers.size() + count).boxed().toList();
      numbers.addAll(more);
      source.add("p0", more);
    }

    List<Integer> expected(int key) {
      return numbers.stream().filter(number -> number % KEYS == key).toList();
    }

    Map<String, String> expected() {
      Map<String, String> lists = new HashMap<>();
      IntStream.range(0, KEYS).forEach(key -> lists.put("" + key, expected(key).toString()));
      return lists;
    }

    Instant now() {
      return Instant.ofEpochMilli(simulation.now());
    }

    long generations() {
      return simulation.ledgers().keySet().stream()
          .filter(id -> id.contains("keep"))
          .map(id -> id.split("/", -1)[1])
          .distinct()
          .count();
    }

    long bytes() {
      return simulation.ledgers().values().stream()
          .flatMap(List::stream)
          .mapToLong(record -> record.payload().length)
          .sum();
    }

    @Override
    public void read(String id, Consumer<LedgerRecord> each) {
      simulation.ledgers().getOrDefault(id, List.of()).forEach(each);
    }

    @Override
    public SpillStore newSpillStore() {
      throw new AssertionError("Nothing spills");
    }
  }
}
