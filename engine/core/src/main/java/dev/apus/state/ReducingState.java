package dev.apus.state;

/** The fold of all that was added. */
public interface ReducingState<T> extends AggregatingState<T, T> {}
