package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * Compares a whole number with a whole bound, where the query multiplies it by a positive decimal
 * and compares that with another. The answer is the same, and no decimal is made for each row.
 */
final class WholeComparisons {
  private WholeComparisons() {}

  /** Empty if the operands are not of that form. */
  static Optional<Expr> less(Expr lesser, Expr greater) {
    if (greater instanceof Literal limit && limit.value() instanceof BigDecimal bound) {
      return unscaled(lesser, BigDecimal.ONE, bound, RoundingMode.CEILING);
    }
    if (lesser instanceof Literal limit && limit.value() instanceof BigDecimal bound) {
      return unscaled(greater, BigDecimal.ONE, bound, RoundingMode.FLOOR);
    }
    return Optional.empty();
  }

  /** An upper bound is rounded to the ceiling, and a lower one to the floor. */
  private static Optional<Expr> unscaled(
      Expr value, BigDecimal factor, BigDecimal bound, RoundingMode rounding) {
    if (!(value instanceof Call call)) {
      return Optional.empty();
    }
    for (int side = 0; call.is("times") && side < 2; side++) {
      if (call.operand(side) instanceof Literal literal
          && literal.value() instanceof BigDecimal scale
          && scale.signum() > 0) {
        return unscaled(call.operand(1 - side), factor.multiply(scale), bound, rounding);
      }
    }
    if (!call.is("toDecimal") || call.operand(0).type() != SqlType.BIGINT) {
      return Optional.empty();
    }
    BigInteger whole = bound.divide(factor, 0, rounding).toBigInteger();
    Expr limit = Exprs.number(whole.longValue());
    return whole.bitLength() >= Long.SIZE
        ? Optional.empty()
        : Optional.of(
            rounding == RoundingMode.CEILING
                ? Exprs.less(call.operand(0), limit)
                : Exprs.less(limit, call.operand(0)));
  }
}
