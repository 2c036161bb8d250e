package dev.apus.testkit;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.graph.Step;
import dev.apus.internal.simulation.Simulation;
import dev.apus.internal.state.Declaration;
import dev.apus.internal.state.Specs;
import dev.apus.internal.state.StateKind;
import dev.apus.internal.state.StateSchema;
import dev.apus.internal.text.Shown;
import dev.apus.state.KeyedSpec;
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
    byte[] bytes = encode(step, keysOf(step, state), key);
    return simulation.entries(step, state).stream()
        .filter(entry -> Arrays.equals(entry.key(), bytes))
        .findFirst()
        .map(entry -> entry.value());
  }

  <K, R> Map<K, R> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    Bench.checkSame("The keys of step '" + step + "'", keysOf(step, state), keys);
    return simulation.scan(step, state, keys);
  }

  private Codec<Object> keysOf(String name, KeyedSpec<?, ?> state) {
    Step step = Bench.named("keyed step", name, steps);
    StateSchema wanted = Specs.of(state).declaration().schema();
    List<StateSchema> registered =
        step.states().stream()
            .map(Declaration::schema)
            .filter(schema -> schema.kind().isKeyed() && schema.kind() != StateKind.TIMERS)
            .toList();
    if (!registered.contains(wanted)) {
      throw new ApusException(
          "Step '%s' has no %s named '%s'. It has %s."
              .formatted(
                  name,
                  wanted,
                  wanted.name(),
                  registered.stream().map(own -> "'" + own.name() + "' (" + own + ")").toList()));
    }
    return requireNonNull(step.keys());
  }

  private static byte[] encode(String step, Codec<Object> keys, Object key) {
    try {
      return keys.toBytes(key);
    } catch (ClassCastException | CodecException e) {
      throw new ApusException(
          "Step '%s' has keys of %s, and %s is not one. Give a key of that type."
              .formatted(step, keys.schema(), Shown.of(key)),
          e);
    }
  }
}
