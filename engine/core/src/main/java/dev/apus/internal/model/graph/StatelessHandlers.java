package dev.apus.internal.model.graph;

import dev.apus.function.Handler;
import dev.apus.function.Output;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The handlers of the DSL's steps without state. */
public final class StatelessHandlers {
  /** A handler that sees nothing but its record: no state, id, chance or other record. */
  interface Pure<T> extends Handler<T> {}

  private StatelessHandlers() {}

  public static boolean isPure(Handler<?> handler) {
    return handler instanceof Pure;
  }

  public static <T, O> Handler<T> mapping(
      Function<? super T, ? extends O> function, Output<O> out) {
    return new Pointwise<>(record -> true, function, out, function);
  }

  public static <T> Handler<T> filtering(Predicate<? super T> keep, Output<T> out) {
    return new Pointwise<T, T>(keep, record -> record, out, keep);
  }

  public static <T, O> Handler<T> flatMapping(
      BiConsumer<? super T, Output<O>> function, Output<O> out) {
    return new FlatMapping<>(function, out);
  }
}
