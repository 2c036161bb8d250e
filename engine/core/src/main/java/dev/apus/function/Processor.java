package dev.apus.function;

/**
 * The code of a step with one input.
 *
 * @param <C> {@link Context}, or {@link KeyedContext} on a keyed stream
 */
@FunctionalInterface
public interface Processor<C extends Context, I, O> {
  /**
   * Registers state and returns the handler of records. It is called whenever a subtask starts, and
   * once more to plan the job, so resources are opened in {@link Context#onOpen} instead.
   */
  Handler<I> setUp(C context, Output<O> out);
}
