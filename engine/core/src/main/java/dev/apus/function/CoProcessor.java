package dev.apus.function;

/** The code of a step with two inputs, set up as a {@link Processor} is. */
@FunctionalInterface
public interface CoProcessor<C extends Context, A, B, O> {
  Handlers<A, B> setUp(C context, Output<O> out);

  /** One handler for each of the two inputs. */
  record Handlers<A, B>(Handler<A> first, Handler<B> second) {}

  static <A, B> Handlers<A, B> handlers(Handler<A> first, Handler<B> second) {
    return new Handlers<>(first, second);
  }
}
