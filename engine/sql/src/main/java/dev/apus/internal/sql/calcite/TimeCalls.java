package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.Builtins;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Unsupported;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.avatica.util.TimeUnit;

/** Makes the expressions on dates, times and intervals. */
final class TimeCalls {
  private TimeCalls() {}

  static boolean isInterval(Expr value) {
    return value.type() == SqlType.INTERVAL || value.type() == SqlType.MONTHS;
  }

  /** A date stays one if the interval has only days or months. */
  static Expr plus(Expr time, Expr interval) {
    Expr start = asTimestamp(time);
    Expr sum =
        interval.type() == SqlType.MONTHS
            ? Exprs.call("plusMonths", SqlType.TIMESTAMP, start, interval)
            : Exprs.call(Exprs.PLUS, SqlType.TIMESTAMP, start, interval);
    boolean isInDays = interval.type() == SqlType.MONTHS || isInDays(interval);
    return time.type() == SqlType.DATE && !isInDays ? sum : Coercions.to(time.type(), sum);
  }

  /** The interval from one time to another. */
  static Expr between(Expr from, Expr to, SqlType type) {
    return type == SqlType.MONTHS
        ? Exprs.call("monthsBetween", type, asTimestamp(from), asTimestamp(to))
        : Exprs.call("minus", type, asTimestamp(to), asTimestamp(from));
  }

  /** {@code TIMESTAMPDIFF}, which counts whole units. */
  static Expr unitsBetween(TimeUnit unit, Expr from, Expr to) {
    BigDecimal size = unit.yearMonth ? unit.multiplier : unit.multiplier.scaleByPowerOfTen(3);
    if (size.compareTo(BigDecimal.ONE) < 0) {
      throw Unsupported.construct(unit.name());
    }
    Expr length = between(from, to, unit.yearMonth ? SqlType.MONTHS : SqlType.INTERVAL);
    return Exprs.call("divide", SqlType.BIGINT, length, Exprs.number(size.longValueExact()));
  }

  /** An interval times a number, or divided by one. */
  static Expr scaled(String operation, Expr interval, Expr number) {
    if (number.type() == SqlType.BIGINT) {
      return Exprs.call(operation, interval.type(), interval, number);
    }
    Expr length = Exprs.call("toDecimal", SqlType.DECIMAL, interval);
    Expr exact =
        Exprs.call(operation, SqlType.DECIMAL, length, Coercions.to(SqlType.DECIMAL, number));
    return Exprs.call("toBigint", interval.type(), exact);
  }

  static Expr extract(String unit, Expr time) {
    if (isInterval(time) && !(time.type() == SqlType.INTERVAL && unit.equals("EPOCH"))) {
      throw new Unsupported(
          "EXTRACT", "Only EPOCH can be taken from an interval. Use TIMESTAMPDIFF.");
    }
    String function = unit.toLowerCase(Locale.ROOT);
    if (Builtins.find(function, List.of(SqlType.TIMESTAMP)).isEmpty()) {
      throw Unsupported.construct(unit);
    }
    return Exprs.call(function, SqlType.BIGINT, asTimestamp(time));
  }

  /** {@code FLOOR} or {@code CEIL} to a unit. */
  static Expr rounded(String function, Expr unit, Expr time) {
    if (unit instanceof Literal literal && literal.value() instanceof String name) {
      Coercions.checkConstant(name, () -> TimeFunctions.dateTrunc(name, 0));
    }
    return Coercions.to(
        time.type(), Exprs.call(function, SqlType.TIMESTAMP, unit, asTimestamp(time)));
  }

  private static boolean isInDays(Expr interval) {
    return (interval.is("times") || interval.is("negate"))
        ? isInDays(((Call) interval).operand(0))
        : interval instanceof Literal literal
            && literal.value() instanceof Long micros
            && micros % TimeFunctions.DAY == 0;
  }

  /** A time of day is held as a timestamp on the first day is. */
  static Expr asTimestamp(Expr time) {
    return time.type() == SqlType.TIME || isInterval(time)
        ? time
        : Coercions.to(SqlType.TIMESTAMP, time);
  }
}
