package dev.apus.internal.sql.code;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.model.graph.Projecting;
import dev.apus.internal.sql.function.TimeFunctions;
import org.jspecify.annotations.Nullable;

/** A compiled {@link Program}. */
public abstract class Evaluator implements Projecting.Projection {
  /**
   * Returns the row, or null if a condition fails. A program without outputs returns true.
   *
   * @throws EvaluationException if an expression has no value
   */
  public abstract @Nullable Object apply(
      @Nullable Object first, @Nullable Object second, long number, long weight);

  /** For the program of a scan. */
  @Override
  public final @Nullable Object project(Object record, long eventTime, long now) {
    return apply(record, null, now * TimeFunctions.MILLISECOND, 1);
  }

  /** For a program that always gives a tuple. */
  public final Tuple tuple(Tuple first, @Nullable Tuple second, long weight) {
    return (Tuple) requireNonNull(apply(first, second, 0, weight));
  }
}
