package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.model.table.TableRows;
import dev.apus.state.KeyedSpec;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The handle of one keyed state of one step. It comes from {@link KeyedStream#state}, or from
 * {@link #of}.
 *
 * @param <V> what a query gives for a key
 */
public final class KeyedState<K, V> {
  final KeyedSpec<?, V> spec;
  private final Pipeline pipeline;
  private final Supplier<String> step;
  private final Codec<K> keys;
  private final Optional<Codec<V>> codec;

  KeyedState(
      Pipeline pipeline,
      Supplier<String> step,
      KeyedSpec<?, V> spec,
      Codec<K> keys,
      Optional<Codec<V>> codec) {
    this.pipeline = pipeline;
    this.step = step;
    this.spec = spec;
    this.keys = keys;
    this.codec = codec;
  }

  /**
   * The state of a running aggregation, such as {@link KeyedStream#sum}.
   *
   * @throws ApusException if the stream comes from any other step
   */
  public static <K, V> KeyedState<K, V> of(StepStream<KeyValue<K, V>> aggregation) {
    if (aggregation instanceof ValueStream<K, V> values) {
      return values.state();
    }
    throw new ApusException(
        "Step '%s' is no running aggregation. Get the handle of its state from KeyedStream.state."
            .formatted(aggregation.step.name()));
  }

  /** The state as a running job has it, to query, scan, watch and edit. */
  public KeyedStateView<K, V> in(Job job) {
    return new KeyedStateView<>(job, TableRows.of(step(), spec, keys));
  }

  /** One key's state as a journal has it, now or in the past. */
  public Optional<V> get(StoredState stored, K key) {
    return stored.query(step(), spec, keys, key);
  }

  /** As {@link Pipeline#initialState}. The step must have been added. */
  public KeyedState<K, V> loadFrom(Supplier<? extends Stream<KeyValue<K, V>>> entries) {
    pipeline.initialState(step(), spec, entries);
    return this;
  }

  /** The name of the step that has it. */
  public String step() {
    return step.get();
  }

  public String name() {
    return spec.name();
  }

  public Codec<K> keys() {
    return keys;
  }

  /**
   * The codec of what a query gives. An aggregating state that a step registers itself has none.
   */
  public Optional<Codec<V>> codec() {
    return codec;
  }
}
