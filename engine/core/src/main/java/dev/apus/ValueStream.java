package dev.apus;

/** Each key's new value, from a step that keeps one value for each key. */
public final class ValueStream<K, V> extends StepStream<KeyValue<K, V>> {
  private final KeyedState<K, V> state;

  ValueStream(StepStream<KeyValue<K, V>> values, KeyedState<K, V> state) {
    super(values);
    this.state = state;
  }

  /** The values as a running job has them, to query, scan, watch and edit. */
  public KeyedStateView<K, V> in(Job job) {
    return state.in(job);
  }

  /** The handle of the values' state, to load it or to read its past. */
  public KeyedState<K, V> state() {
    return state;
  }

  @Override
  public ValueStream<K, V> parallelism(int subtasks) {
    super.parallelism(subtasks);
    return this;
  }

  @Override
  public ValueStream<K, V> version(int version) {
    super.version(version);
    return this;
  }
}
