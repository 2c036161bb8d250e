package dev.apus.internal.sql.code;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A compiled {@link Program}. */
public abstract class Evaluator {
  /**
   * Returns the row, or null if a condition fails. A program without outputs returns true.
   *
   * @throws EvaluationException if an expression has no value
   */
  public abstract @Nullable Object apply(
      @Nullable Object first, @Nullable Object second, long number, long weight);

  /** For a program that always gives a tuple. */
  public final Tuple tuple(Tuple first, @Nullable Tuple second, long weight) {
    return (Tuple) requireNonNull(apply(first, second, 0, weight));
  }
}
