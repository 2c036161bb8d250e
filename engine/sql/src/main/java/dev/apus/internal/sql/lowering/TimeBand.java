package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Shift;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import java.util.ArrayList;
import java.util.List;

/**
 * Two columns of a join's sides that the watermark follows, and that its conditions keep close.
 *
 * @param lower how much later the right time is at least, and {@code upper} at most
 */
record TimeBand(
    Ref left,
    Flow.TimeBound leftBound,
    Ref right,
    Flow.TimeBound rightBound,
    long lower,
    long upper) {
  private record Limits(long lower, long upper) {
    static final Limits NONE = new Limits(Long.MIN_VALUE, Long.MAX_VALUE);

    Limits and(Limits other) {
      return new Limits(Math.max(lower, other.lower), Math.min(upper, other.upper));
    }

    boolean isClosed() {
      return lower > Long.MIN_VALUE && upper < Long.MAX_VALUE;
    }
  }

  static List<TimeBand> allOf(Relation.Joined join, Flow lefts, Flow rights) {
    List<TimeBand> bands = new ArrayList<>();
    for (Ref own : timesOf(join.left(), lefts)) {
      for (Ref other : timesOf(join.right(), rights)) {
        Limits limits =
            join.uses().map(each -> limitsOf(each, own, other)).reduce(Limits.NONE, Limits::and);
        if (limits.isClosed()) {
          bands.add(
              new TimeBand(
                  own,
                  lefts.bound(own).orElseThrow(),
                  other,
                  rights.bound(other).orElseThrow(),
                  limits.lower,
                  limits.upper));
        }
      }
    }
    return bands;
  }

  /** The same with the sides exchanged. */
  TimeBand mirrored() {
    return new TimeBand(
        /* left= */ right,
        /* leftBound= */ rightBound,
        /* right= */ left,
        /* rightBound= */ leftBound,
        -upper,
        -lower);
  }

  Operator.Band between(Keyed lefts, Keyed rights) {
    return new Operator.Band(
        new EventTime(lefts.indexOf(left), leftBound.lag()),
        new EventTime(rights.indexOf(right), rightBound.lag()),
        lower,
        upper);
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

  private static List<Ref> timesOf(Relation side, Flow rows) {
    return Lists.filter(side.columns(), column -> rows.bound(column).isPresent());
  }
}
