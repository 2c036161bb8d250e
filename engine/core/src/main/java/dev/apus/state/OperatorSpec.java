package dev.apus.state;

/**
 * Declares state that all records of one subtask share. Only {@link States} makes these.
 *
 * @param <S> the handle that a step gets
 */
public interface OperatorSpec<S> {
  String name();
}
