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
import org.apache.calcite.sql.type.SqlTypeUtil;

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

  /** An explicit or an implicit {@code CAST}. */
  static Expr cast(Expr value, RelDataType from, RelDataType to) {
    if (SqlTypeUtil.equalSansNullability(from, to) || value.type() == SqlType.ROW) {
      return value;
    }
    SqlType type = TypeRules.sqlTypeOf(to);
    Expr converted = to(type, value);
    int bits = TypeRules.bitsOf(to);
    int bitsBefore = TypeRules.bitsOf(from);
    if (bits > 0 && bits < Long.SIZE && (bitsBefore == 0 || bitsBefore > bits)) {
      return Exprs.call("narrow", type, converted, Exprs.number(bits));
    }
    if (type == SqlType.DECIMAL && !TypeRules.isAnyDecimal(to)) {
      return Exprs.call(
          "rescale", type, converted, Exprs.number(to.getPrecision()), Exprs.number(to.getScale()));
    }
    boolean fits =
        SqlTypeUtil.isCharacter(from)
            && from.getPrecision() >= 0
            && from.getPrecision() <= to.getPrecision();
    return SqlTypeUtil.isCharacter(to) && to.getPrecision() >= 0 && !fits
        ? Exprs.call("left", type, converted, Exprs.number(to.getPrecision()))
        : converted;
  }

  static Expr to(SqlType type, Expr value) {
    SqlType from = value.type();
    if (from == type) {
      return value;
    }
    if (isNull(value)) {
      return Exprs.nullOf(type);
    }
    if (type == SqlType.DATE && from == SqlType.TEXT) {
      return to(type, to(SqlType.TIMESTAMP, value));
    }
    String function = functionFor(from, type);
    Expr converted = Exprs.call(function, type, value);
    if (converted instanceof Call call) {
      Method method =
          Exprs.builtinOf(call)
              .orElseThrow(
                  () -> new Unsupported("CAST", "A " + from + " cannot be made a " + type + "."));
      checkConstant(method, value);
    }
    return converted;
  }

  private static String functionFor(SqlType from, SqlType to) {
    boolean isPlain = from.isNumber() || from == SqlType.BOOLEAN || from == SqlType.TEXT;
    return switch (to) {
      case BOOLEAN, BIGINT, DOUBLE, DECIMAL ->
          isPlain ? "to" + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, to.name()) : "";
      case TEXT -> isPlain ? "toText" : from.name().toLowerCase(Locale.ROOT) + "ToText";
      case DATE -> from == SqlType.TIMESTAMP ? "toDate" : "";
      case TIME -> from == SqlType.TIMESTAMP || from == SqlType.TEXT ? "toTime" : "";
      case TIMESTAMP -> from == SqlType.DATE || from == SqlType.TEXT ? "toTimestamp" : "";
      case PATTERN -> "regex";
      case TIME_PATTERN -> "timePattern";
      default -> "";
    };
  }

  /** Text that is no date, say, is a mistake in the query, whether or not a row ever needs it. */
  private static void checkConstant(Method conversion, Expr value) {
    if (value instanceof Literal literal && literal.value() instanceof String text) {
      try {
        Builtins.invoke(conversion, text);
      } catch (EvaluationException e) {
        throw new Unsupported(text, e.getMessage() + ".");
      }
    }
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
