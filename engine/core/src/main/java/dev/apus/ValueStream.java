package dev.apus;

/** Each key's new value, from a step that keeps one value for each key. */
public final class ValueStream<K, V> extends StepStream<KeyValue<K, V>> {
  final KeyedState<K, V> state;

  ValueStream(StepStream<KeyValue<K, V>> values, KeyedState<K, V> state) {
    super(values);
    this.state = state;
  }

  /** The values as a running job has them, to query, scan, watch and edit. */
  public KeyedStateView<K, V> in(Job job) {
    return state.in(job);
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
