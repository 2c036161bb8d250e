package dev.apus.internal.sql.calcite;

import com.google.common.base.CaseFormat;
import dev.apus.internal.sql.function.Builtins;
import dev.apus.internal.sql.function.EvaluationException;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Unsupported;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;

/** Converts expressions from one type to another. */
final class Coercions {
  /** Of two types in one of these, the later has all the values of the earlier. */
  private static final List<List<SqlType>> WIDENINGS =
      List.of(
          List.of(SqlType.BIGINT, SqlType.DECIMAL, SqlType.DOUBLE),
          List.of(SqlType.DATE, SqlType.TIMESTAMP));

  private Coercions() {}

  /** The values, all of one type. */
  static List<Expr> unified(List<Expr> values) {
    SqlType type = commonType(values);
    return Lists.map(values, value -> to(type, value));
  }

  static SqlType commonType(List<Expr> values) {
    return values.stream()
        .filter(value -> !isNull(value))
        .map(Expr::type)
        .reduce(Coercions::wider)
        .orElse(values.get(0).type());
  }

  /** A cast that Calcite has added, by its own idea of the value's type. It only widens. */
  static Expr implicitCast(Expr value, RelDataType to) {
    SqlType type = TypeRules.sqlTypeOf(to);
    boolean isWider =
        WIDENINGS.stream()
            .anyMatch(
                chain -> chain.contains(type) && chain.indexOf(value.type()) > chain.indexOf(type));
    return isWider ? value : to(type, value);
  }

  static Expr cast(Expr value, RelDataType to) {
    SqlType type = TypeRules.sqlTypeOf(to);
    if (type == SqlType.ROW) {
      throw new Unsupported("CAST", "A CAST cannot make nested fields. Select them one by one.");
    }
    Expr converted = to(type, value);
    Expr precision = Exprs.number(to.getPrecision());
    int bits = TypeRules.bitsOf(to);
    if (bits > 0 && bits < Long.SIZE) {
      return Exprs.call("narrow", type, converted, Exprs.number(bits));
    } else if (type == SqlType.DECIMAL && !TypeRules.isAnyDecimal(to)) {
      return Exprs.call("rescale", type, converted, precision, Exprs.number(to.getScale()));
    } else if ((type == SqlType.TIMESTAMP || type == SqlType.TIME)
        && to.getPrecision() < TypeRules.MICROSECOND_DIGITS) {
      Expr digits = Exprs.number(to.getPrecision() - TypeRules.MICROSECOND_DIGITS);
      return Exprs.call("round", type, converted, digits);
    }
    return type == SqlType.TEXT && to.getPrecision() >= 0
        ? Exprs.call("left", type, converted, precision)
        : converted;
  }

  /** Refuses an argument that is a mistake in the query, whether or not a row ever needs it. */
  static void checkConstant(String text, Runnable use) {
    try {
      use.run();
    } catch (EvaluationException e) {
      throw new Unsupported(text, e.getMessage() + ".");
    }
  }

  static Expr to(SqlType type, Expr value) {
    SqlType from = value.type();
    if (from == type) {
      return value;
    }
    if (isNull(value)) {
      return Exprs.nullOf(type);
    }

    String function = functionFor(from, type);
    Expr converted = Exprs.call(function, type, value);
    if (converted instanceof Call call) {
      Method method =
          Exprs.builtinOf(call)
              .orElseThrow(
                  () -> new Unsupported("CAST", "A " + from + " cannot be made a " + type + "."));
      if (value instanceof Literal literal && literal.value() instanceof String text) {
        checkConstant(text, () -> Builtins.invoke(method, text));
      }
    }
    return converted;
  }

  private static String functionFor(SqlType from, SqlType to) {
    boolean isPlain = from.isNumber() || from == SqlType.BOOLEAN || from == SqlType.TEXT;
    return switch (to) {
      case BOOLEAN, BIGINT, DOUBLE, DECIMAL ->
          isPlain ? "to" + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, to.name()) : "";
      case TEXT -> isPlain ? "toText" : from.name().toLowerCase(Locale.ROOT) + "ToText";
      case DATE -> from == SqlType.TIMESTAMP || from == SqlType.TEXT ? "toDate" : "";
      case TIME -> from == SqlType.TIMESTAMP || from == SqlType.TEXT ? "toTime" : "";
      case TIMESTAMP -> from == SqlType.DATE || from == SqlType.TEXT ? "toTimestamp" : "";
      case PATTERN -> "regex";
      case TIME_PATTERN -> "timePattern";
      default -> "";
    };
  }

  private static boolean isNull(Expr value) {
    return value instanceof Literal literal && literal.value() == null;
  }

  private static SqlType wider(SqlType a, SqlType b) {
    for (List<SqlType> chain : WIDENINGS) {
      if (chain.contains(a) && chain.contains(b)) {
        return chain.get(Math.max(chain.indexOf(a), chain.indexOf(b)));
      }
    }
    return a == SqlType.TEXT ? b : a;
  }
}
