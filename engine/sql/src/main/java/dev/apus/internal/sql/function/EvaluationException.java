package dev.apus.internal.sql.function;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.Display;

/**
 * An expression has no value for some row. A function that can throw this declares it, which is how
 * the planner knows. The message is a phrase, and must follow from the row alone.
 */
public final class EvaluationException extends ApusException {
  private static final long serialVersionUID = 1L;

  public EvaluationException(String problem) {
    super(problem);
  }

  static EvaluationException overflow() {
    return new EvaluationException("overflow, as a value is out of range");
  }

  static EvaluationException divisionByZero() {
    return new EvaluationException("division by zero");
  }

  static EvaluationException unreadable(String text, String type) {
    return new EvaluationException("'" + Display.of(text) + "' is not a valid " + type);
  }

  /** The error that stops a query. */
  public static ApusException failureOf(String query, String problem) {
    return new ApusException(
        "Query '%s' has an error: %s. Correct the input, or run a query that guards against that."
            .formatted(query, problem));
  }
}
