package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Shift;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import java.util.List;
import java.util.Optional;

/** Finds the conditions of a join that keep the event times of its two sides close. */
record TimeBands(Flow lefts, Keyed left, Flow rights, Keyed right) {
  /** How much later the right time is, at least and at most. */
  private record Limits(long lower, long upper) {
    static final Limits NONE = new Limits(Long.MIN_VALUE, Long.MAX_VALUE);

    Limits and(Limits other) {
      return new Limits(Math.max(lower, other.lower), Math.min(upper, other.upper));
    }

    boolean isClosed() {
      return lower > Long.MIN_VALUE && upper < Long.MAX_VALUE;
    }
  }

  Optional<Operator.Band> find(List<Expr> conditions) {
    for (Ref own : timesOf(lefts, left)) {
      for (Ref other : timesOf(rights, right)) {
        Limits limits = limitsOf(conditions, own, other);
        if (limits.isClosed()) {
          return Optional.of(
              new Operator.Band(
                  timeOf(own, lefts, left),
                  timeOf(other, rights, right),
                  limits.lower,
                  limits.upper));
        }
      }
    }
    return Optional.empty();
  }

  static boolean areClose(Ref own, Ref other, List<Expr> conditions) {
    return limitsOf(conditions, own, other).isClosed();
  }

  private static Limits limitsOf(List<Expr> conditions, Ref own, Ref other) {
    return conditions.stream()
        .map(condition -> limitsOf(condition, own, other))
        .reduce(Limits.NONE, Limits::and);
  }

  /** The limits may be wider than the condition, which is still tried on each pair. */
  private static Limits limitsOf(Expr condition, Ref own, Ref other) {
    boolean isNegated = condition.is(Exprs.NOT);
    Expr test = isNegated ? ((Call) condition).operand(0) : condition;
    if (!(test.is(Exprs.LESS) || (test.is(Exprs.EQUAL) && !isNegated))) {
      return Limits.NONE;
    }
    Shift lesser = Shift.of(((Call) test).operand(isNegated ? 1 : 0)).orElse(null);
    Shift greater = Shift.of(((Call) test).operand(isNegated ? 0 : 1)).orElse(null);
    if (lesser == null || greater == null) {
      return Limits.NONE;
    }
    long gap = lesser.micros() - greater.micros();
    if (lesser.column().equals(own) && greater.column().equals(other)) {
      return new Limits(gap, test.is(Exprs.EQUAL) ? gap : Long.MAX_VALUE);
    }
    if (lesser.column().equals(other) && greater.column().equals(own)) {
      return new Limits(test.is(Exprs.EQUAL) ? -gap : Long.MIN_VALUE, -gap);
    }
    return Limits.NONE;
  }

  private static List<Ref> timesOf(Flow rows, Keyed input) {
    return input.values().stream()
        .flatMap(Expr::refs)
        .filter(column -> rows.bound(column).isPresent())
        .toList();
  }

  private static EventTime timeOf(Ref column, Flow rows, Keyed input) {
    return new EventTime(input.indexOf(column), rows.bound(column).orElseThrow().lag());
  }
}
