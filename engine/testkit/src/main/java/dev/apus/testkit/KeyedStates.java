package dev.apus.testkit;

import static java.util.Objects.requireNonNull;

import dev.apus.KeyValue;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.function.Timer;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.internal.model.table.TableRows;
import dev.apus.internal.simulation.PipelineGraphs;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.KeyedSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the keyed state of a simulated job, once it is sure that the question fits the step. */
final class KeyedStates {
  private final Simulation simulation;
  private final Map<String, Step> steps = new TreeMap<>();

  KeyedStates(Simulation simulation, List<Step> all) {
    this.simulation = simulation;
    all.stream().filter(step -> step.keys() != null).forEach(step -> steps.put(step.name(), step));
  }

  <R> Optional<R> query(String step, KeyedSpec<?, R> state, Object key) {
    byte[] bytes = stepNamed(step).encodeKey(state, key);
    return find(step, StateView.of(state), bytes);
  }

  List<Timer> timers(String name, Object key) {
    Step step = stepNamed(name);
    byte[] bytes = step.encodeKey(requireNonNull(step.keys()), key);
    List<Timer> timers = new ArrayList<>();
    for (TimerKind kind : List.of(TimerKind.EVENT, TimerKind.PROCESSING)) {
      if (step.state(kind.stateName()).isPresent()) {
        Optional<List<Long>> times = find(name, StateView.asStored(kind.descriptor()), bytes);
        times.orElse(List.of()).forEach(time -> timers.add(new Timer(kind.domain(), time)));
      }
    }
    return List.copyOf(timers);
  }

  <K, R> Map<K, R> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    TestPipeline.checkCanRead(
        "The keys of step '" + step + "'", stepNamed(step).keysOf(state), keys);
    return simulation.scan(step, state, keys);
  }

  <K, V> Map<K, V> scan(Table<K, V> table) {
    TableRows<K, V> rows = PipelineGraphs.rowsOf(table);
    TestPipeline.checkCanRead(
        "The keys of table '" + table.name() + "'",
        stepNamed(rows.step()).keysOf(rows.state()),
        table.keys());
    return simulation.scan(table);
  }

  private <R> Optional<R> find(String step, StateView state, byte[] key) {
    return simulation.<R>entries(step, state).stream()
        .filter(entry -> Arrays.equals(entry.key(), key))
        .findFirst()
        .map(KeyValue::value);
  }

  private Step stepNamed(String name) {
    return TestPipeline.named("keyed step", name, steps);
  }
}
