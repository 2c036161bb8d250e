package dev.apus.state;

/**
 * Declares state that is private to each key. Only {@link States} makes these.
 *
 * @param <S> the handle that a step gets
 * @param <R> what a query gets
 */
public interface KeyedSpec<S, R> {
  String name();
}
