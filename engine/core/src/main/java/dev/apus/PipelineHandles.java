package dev.apus;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.state.SortedKeys;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.state.KeyedSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The typed handles of one pipeline. */
final class PipelineHandles {
  final Map<String, SourceStream<?>> inboxes = new LinkedHashMap<>();
  final Map<String, Table<?, ?>> tables = new LinkedHashMap<>();

  /** By their steps. */
  final Map<String, KeyedState<?, ?>> aggregations = new HashMap<>();

  private final Pipeline pipeline;

  PipelineHandles(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** The step may be added later, so it is looked for at the first use. */
  <K, V> KeyedState<K, V> stateAfter(KeyedStream<K, ?> stream, KeyedSpec<?, V> spec) {
    AtomicReference<@Nullable String> found = new AtomicReference<>();
    Supplier<String> step =
        () ->
            requireNonNull(
                found.updateAndGet(known -> known == null ? stepAfter(stream, spec) : known));
    return new KeyedState<>(
        pipeline, step, spec, stream.keys, codecOf(StateDescriptor.ofSpec(spec)));
  }

  List<KeyedState<?, ?>> states() {
    List<KeyedState<?, ?>> all = new ArrayList<>();
    for (Step step : pipeline.build().steps()) {
      Codec<Object> keys = step.keys();
      if (aggregations.containsKey(step.name())) {
        all.add(aggregations.get(step.name()));
      } else if (keys != null && step.options().role() == StepRole.USER) {
        step.states().stream()
            .filter(state -> state.kind().isKeyed() && !state.name().startsWith("_"))
            .forEach(
                state ->
                    all.add(
                        new KeyedState<>(
                            pipeline, step::name, new Declared(state), keys, codecOf(state))));
      }
    }
    return List.copyOf(all);
  }

  private String stepAfter(KeyedStream<?, ?> stream, KeyedSpec<?, ?> spec) {
    List<String> steps =
        pipeline.build().steps().stream()
            .filter(step -> step.feeds().anyMatch(stream.routed.feeds::contains))
            .filter(step -> step.state(spec.name()).isPresent())
            .map(Step::name)
            .toList();
    if (steps.size() != 1) {
      throw new ApusException(
          "State '%s' is registered by the steps %s of its keyed stream. Register it in exactly one step that reads that stream."
              .formatted(spec.name(), steps));
    }
    return steps.get(0);
  }

  private static <V> Optional<Codec<V>> codecOf(StateDescriptor state) {
    Codec<Object> values = Codecs.unframed(state.codec());
    Optional<Codec<?>> codec =
        switch (state.kind()) {
          case AGGREGATING -> Optional.empty();
          case LIST -> Optional.of(Codec.listOf(values));
          case MAP ->
              Optional.of(Codec.mapOf(SortedKeys.unwrapped(requireNonNull(state.keys())), values));
          default -> Optional.of(values);
        };
    return Unchecked.cast(codec);
  }

  private record Declared(StateDescriptor descriptor)
      implements StateDescriptor.Spec, KeyedSpec<Object, Object> {
    @Override
    public String name() {
      return descriptor.name();
    }
  }
}
