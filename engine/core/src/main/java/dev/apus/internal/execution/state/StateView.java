package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.Aggregator;
import dev.apus.state.KeyedSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapState;
import dev.apus.state.ReducingState;
import dev.apus.state.ValueState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How a query reads one keyed state.
 *
 * @param isAsStored whether an aggregate gives its accumulator. Its result has no codec, and so
 *     cannot be carried to another node
 */
public record StateView(StateDescriptor descriptor, boolean isAsStored) {
  public static StateView of(KeyedSpec<?, ?> spec) {
    return new StateView(StateDescriptor.ofSpec(spec), false);
  }

  public static StateView asStored(StateDescriptor state) {
    return new StateView(state, true);
  }

  public String name() {
    return descriptor.name();
  }

  /** The codec of what is read as it is stored. */
  public Codec<Object> codec() {
    return switch (descriptor.kind().shape()) {
      case LIST -> Codecs.erased(Codec.listOf(descriptor.codec()));
      case MAP -> Codecs.erased(Codec.mapOf(requireNonNull(descriptor.keys()), descriptor.codec()));
      case TIMELINE -> Codecs.erased(Codec.mapOf(Codec.LONG, descriptor.codec()));
      default -> descriptor.codec();
    };
  }

  /** What this view gives where the state as it is stored is the given one. */
  public Object fromStored(Object stored) {
    return !isAsStored && descriptor.kind() == StateKind.AGGREGATING
        ? Unchecked.<Aggregator<?, Object, ?>>cast(requireNonNull(descriptor.function()))
            .result(stored)
        : stored;
  }

  /** Tells whether the current key's state has changed. Values need have no equality for that. */
  public byte[] digestIn(StateAccess access) {
    StateView stored = asStored(access.descriptorOf(name()));
    Optional<byte[]> bytes = access.read(stored).map(stored.codec()::toBytes);
    return bytes.map(all -> Digests.sha256(all, all.length)).orElse(new byte[0]);
  }

  Optional<?> read(Object handle) {
    return switch (descriptor.kind()) {
      case LIST -> Optional.of(((ListState<?>) handle).get()).filter(list -> !list.isEmpty());
      case MAP -> Optional.of(entriesOf((MapState<?, ?>) handle)).filter(map -> !map.isEmpty());
      case TIMELINE -> Optional.of(entriesOf((Timeline<?>) handle)).filter(map -> !map.isEmpty());
      case TIMERS -> Optional.of(((TimerHandle) handle).times()).filter(times -> !times.isEmpty());
      case AGGREGATING -> {
        AggregatingHandle<?, ?, ?> aggregate = (AggregatingHandle<?, ?, ?>) handle;
        yield isAsStored ? aggregate.accumulator().get() : aggregate.get();
      }
      case REDUCING -> ((ReducingState<?>) handle).get();
      default -> ((ValueState<?>) handle).get();
    };
  }

  void write(Object handle, Optional<Object> state) {
    switch (descriptor.kind()) {
      case LIST -> Unchecked.<ListState<Object>>cast(handle).set((List<?>) state.orElse(List.of()));
      case MAP -> {
        MapState<Object, Object> map = Unchecked.cast(handle);
        map.clear();
        ((Map<?, ?>) state.orElse(Map.of())).forEach(map::put);
      }
      case AGGREGATING -> write(((AggregatingHandle<?, ?, ?>) handle).accumulator(), state);
      case REDUCING -> write(((ReducingHandle<?>) handle).fold(), state);
      default -> write((ValueHandle<?>) handle, state);
    }
  }

  private static <T> void write(ValueHandle<T> value, Optional<Object> state) {
    state.ifPresentOrElse(given -> value.set(Unchecked.cast(given)), value::clear);
  }

  private static Map<Object, Object> entriesOf(MapState<?, ?> map) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    map.entries().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    return entries;
  }

  private static Map<Long, Object> entriesOf(Timeline<?> timeline) {
    Map<Long, Object> entries = new TreeMap<>();
    for (long time = timeline.firstFrom(Long.MIN_VALUE);
        time != Timeline.NONE;
        time = timeline.firstFrom(time + 1)) {
      entries.put(time, timeline.at(time));
    }
    return entries;
  }
}
