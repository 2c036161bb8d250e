package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/** Converts the calls of aggregate functions, in a {@code GROUP BY} or an {@code OVER}. */
final class Measures {
  private Measures() {}

  /**
   * Returns the function's value.
   *
   * @param add takes the measure that it needs
   */
  static Expr convert(
      Scope scope,
      SqlAggFunction function,
      List<Expr> arguments,
      boolean isDistinct,
      @Nullable Ref filter,
      Consumer<Measure> add) {
    Measure.Kind kind = kindOf(function);
    if (arguments.size() > 1) {
      throw new Unsupported(function.getName(), function.getName() + " takes only one argument.");
    }
    Expr value = arguments.isEmpty() ? null : arguments.get(0);
    SqlType type = typeOf(kind, value, function);
    Ref result = scope.converter.refs.create(type, function.getName().toLowerCase(Locale.ROOT));
    if (value != null && (kind == Measure.Kind.MIN || kind == Measure.Kind.MAX)) {
      Expr passed = filter == null ? value : Exprs.when(filter, value);
      add.accept(
          Measure.of(
              result,
              kind,
              scope.column(
                  passed.type() == SqlType.DOUBLE ? Exprs.canonical(passed) : passed, "")));
    } else {
      Ref argument = value == null ? null : isDistinct ? scope.key(value) : scope.column(value, "");
      add.accept(new Measure(result, kind, argument, isDistinct, filter));
    }
    return switch (function.getKind()) {
      case SUM0 -> Exprs.coalesce(result, new Literal(type.parse("0"), type));
      case STDDEV_POP, STDDEV_SAMP -> Exprs.call("sqrt", type, result);
      default -> result;
    };
  }

  private static Measure.Kind kindOf(SqlAggFunction function) {
    return switch (function.getKind()) {
      case COUNT -> Measure.Kind.COUNT;
      case SUM, SUM0 -> Measure.Kind.SUM;
      case AVG -> Measure.Kind.AVG;
      case MIN, ANY_VALUE -> Measure.Kind.MIN;
      case MAX -> Measure.Kind.MAX;
      case VAR_POP, STDDEV_POP -> Measure.Kind.VAR_POP;
      case VAR_SAMP, STDDEV_SAMP -> Measure.Kind.VAR_SAMP;
      case FIRST_VALUE -> Measure.Kind.FIRST;
      case LAST_VALUE -> Measure.Kind.LAST;
      default -> throw Unsupported.construct(function.getName());
    };
  }

  private static SqlType typeOf(Measure.Kind kind, @Nullable Expr value, SqlAggFunction function) {
    if (kind == Measure.Kind.COUNT || value == null) {
      return SqlType.BIGINT;
    }
    SqlType type = value.type();
    boolean isStatistic =
        kind == Measure.Kind.AVG || kind == Measure.Kind.VAR_POP || kind == Measure.Kind.VAR_SAMP;
    if ((isStatistic || (kind == Measure.Kind.SUM && !TimeCalls.isInterval(value)))
        && !type.isNumber()) {
      throw new Unsupported(
          function.getName(), function.getName() + " needs numbers, and is given " + type + ".");
    }
    return isStatistic && !(kind == Measure.Kind.AVG && type == SqlType.DECIMAL)
        ? SqlType.DOUBLE
        : type;
  }
}
