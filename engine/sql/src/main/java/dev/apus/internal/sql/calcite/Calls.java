package dev.apus.internal.sql.calcite;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.Builtins;
import dev.apus.internal.sql.function.Casts;
import dev.apus.internal.sql.function.Comparisons;
import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Signature;
import dev.apus.internal.sql.logical.Unsupported;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;

/** Makes expressions of Calcite's literals, and of its calls once their operands are converted. */
final class Calls {
  private Calls() {}

  static Literal literal(RexLiteral literal) {
    SqlType type = TypeRules.sqlTypeOf(literal.getType());
    if (literal.isNull()) {
      return Exprs.nullOf(type);
    }
    if (literal.getTypeName() == SqlTypeName.SYMBOL) {
      return Exprs.text(String.valueOf(literal.getValue()));
    }
    Object value =
        switch (type) {
          case BOOLEAN -> literal.getValueAs(Boolean.class);
          case BIGINT, MONTHS -> Casts.toBigint(numberOf(literal));
          case DOUBLE -> literal.getValueAs(Double.class);
          case DECIMAL ->
              TypeRules.isAnyDecimal(literal.getType())
                  ? Comparisons.canonical(numberOf(literal))
                  : numberOf(literal);
          case DATE ->
              Casts.toDate(Casts.toTimestamp(String.valueOf(literal.getValueAs(DateString.class))));
          case TIME -> Casts.toTime(String.valueOf(literal.getValueAs(TimeString.class)));
          case TIMESTAMP ->
              Casts.toTimestamp(String.valueOf(literal.getValueAs(TimestampString.class)));
          case INTERVAL -> Casts.toBigint(numberOf(literal).scaleByPowerOfTen(3));
          default -> literal.getValueAs(String.class);
        };
    return new Literal(value, type);
  }

  static Expr call(RexCall call, List<Expr> operands, FunctionTable functions) {
    SqlKind kind = call.getKind();
    Expr first = operands.isEmpty() ? Exprs.TRUE : operands.get(0);
    return switch (kind) {
      case AND -> Exprs.and(booleans(operands));
      case OR -> Predicates.anyOf(booleans(operands));
      case NOT -> Exprs.not(booleans(operands).get(0));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          GREATER_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          Predicates.compare(kind, first, operands.get(1));
      case IS_NULL -> Predicates.isNull(first);
      case IS_NOT_NULL -> Exprs.not(Predicates.isNull(first));
      case IS_TRUE -> Exprs.coalesce(booleans(operands).get(0), Exprs.FALSE);
      case IS_NOT_TRUE -> Exprs.not(Exprs.coalesce(booleans(operands).get(0), Exprs.FALSE));
      case IS_FALSE -> Exprs.not(Exprs.coalesce(booleans(operands).get(0), Exprs.TRUE));
      case IS_NOT_FALSE -> Exprs.coalesce(booleans(operands).get(0), Exprs.TRUE);
      case CASE -> Predicates.choice(operands);
      case CAST -> Coercions.implicitCast(first, call.getType());
      case ROW -> new Call(Scope.ROW, operands, SqlType.ROW);
      case PLUS, MINUS -> additive(call, first, operands.get(1));
      case TIMES -> multiplicative("times", first, operands.get(1));
      case DIVIDE -> multiplicative("divide", first, operands.get(1));
      case MOD -> numeric("mod", operands);
      case PLUS_PREFIX -> first;
      case MINUS_PREFIX -> numeric("negate", operands);
      case FLOOR, CEIL -> rounded(kind == SqlKind.FLOOR, operands);
      case LIKE, SIMILAR -> like(call, operands);
      case TRIM -> trim(textOf(first), operands.get(1), operands.get(2));
      case EXTRACT -> TimeCalls.extract(textOf(first), operands.get(1));
      case TIMESTAMP_DIFF ->
          TimeCalls.unitsBetween(TimeUnit.valueOf(textOf(first)), operands.get(1), operands.get(2));
      default ->
          call.getOperator().equals(SqlRules.WRITTEN_CAST)
              ? Coercions.cast(first, call.getType())
              : byName(call.getOperator().getName(), operands, functions);
    };
  }

  private static Expr byName(String name, List<Expr> operands, FunctionTable functions) {
    return switch (name) {
      case "*" -> multiplicative("times", operands.get(0), operands.get(1));
      case "DATE_TRUNC" ->
          TimeCalls.rounded(
              "dateTrunc", operands.get(0), Coercions.to(SqlType.TIMESTAMP, operands.get(1)));
      case "ABS", "SIGN" -> numeric(name.toLowerCase(Locale.ROOT), operands);
      case "ROUND", "TRUNCATE" -> toDigits(name.toLowerCase(Locale.ROOT), operands);
      case "COALESCE", "IFNULL" -> form(Form.COALESCE, operands);
      case "LEAST" -> form(Form.LEAST, operands);
      case "GREATEST" -> form(Form.GREATEST, operands);
      case "CONCAT" ->
          operands.stream()
              .map(part -> Exprs.coalesce(Coercions.to(SqlType.TEXT, part), Exprs.text("")))
              .reduce(Calls::concat)
              .orElseThrow();
      case "CONCAT_WS" -> separated(Lists.map(operands, each -> Coercions.to(SqlType.TEXT, each)));
      default -> typed(functions.find(name).orElseThrow(() -> unknown(name)), operands);
    };
  }

  /** Puts the separator before each part that is there, and takes the first off again. */
  private static Expr separated(List<Expr> operands) {
    Expr separator = operands.get(0);
    Expr all =
        operands.stream()
            .skip(1)
            .map(part -> Exprs.coalesce(concat(separator, part), Exprs.text("")))
            .reduce(Exprs.text(""), Calls::concat);
    Expr start =
        Exprs.call(
            Exprs.PLUS,
            SqlType.BIGINT,
            Exprs.call("length", SqlType.BIGINT, separator),
            Exprs.number(1));
    return Exprs.call("substring", SqlType.TEXT, all, start);
  }

  private static Expr concat(Expr a, Expr b) {
    return Exprs.call("concat", SqlType.TEXT, a, b);
  }

  private static Unsupported unknown(String name) {
    if (name.matches("CURRENT_(DATE|TIME|TIMESTAMP)|LOCALTIME(STAMP)?|RAND.*")) {
      return new Unsupported(
          name, name + " is not supported, since a result may only change with its tables.");
    }
    return name.matches("\\$(TUMBLE|HOP|SESSION)")
        ? new Unsupported(
            name.substring(1),
            "A window goes in the FROM, as in TABLE(TUMBLE(TABLE t, DESCRIPTOR(at), INTERVAL '1' HOUR)). Then group by window_start and window_end.")
        : new Unsupported(
            name,
            "%s is not supported. If it is the name of a column, quote it: \"%s\"."
                .formatted(name, name.toLowerCase(Locale.ROOT)));
  }

  private static Expr typed(Signature signature, List<Expr> operands) {
    return Exprs.call(
        signature.name(),
        signature.result(),
        Lists.zip(
            operands,
            signature.parameters(),
            (operand, type) ->
                type == SqlType.TIMESTAMP
                    ? TimeCalls.asTimestamp(operand)
                    : Coercions.to(type, operand)));
  }

  private static Expr form(String form, List<Expr> operands) {
    return Exprs.call(form, Coercions.commonType(operands), Coercions.unified(operands));
  }

  private static Expr numeric(String function, List<Expr> operands) {
    return form(function, Lists.map(operands, Calls::asNumber));
  }

  private static Expr asNumber(Expr value) {
    return value.type() == SqlType.TEXT ? Coercions.to(SqlType.DECIMAL, value) : value;
  }

  private static Expr additive(RexCall call, Expr a, Expr b) {
    boolean isPlus = call.getKind() == SqlKind.PLUS;
    if (TimeCalls.isInterval(a) != TimeCalls.isInterval(b)) {
      Expr interval = TimeCalls.isInterval(a) ? a : b;
      return TimeCalls.plus(
          TimeCalls.isInterval(a) ? b : a,
          isPlus ? interval : Exprs.call("negate", interval.type(), interval));
    }
    SqlType type = TypeRules.sqlTypeOf(call.getType());
    return !TimeCalls.isInterval(a) && !type.isNumber() && !isPlus
        ? TimeCalls.between(b, a, type)
        : numeric(isPlus ? Exprs.PLUS : "minus", List.of(a, b));
  }

  private static Expr multiplicative(String operation, Expr a, Expr b) {
    if (TimeCalls.isInterval(a) != TimeCalls.isInterval(b)) {
      return TimeCalls.isInterval(a)
          ? TimeCalls.scaled(operation, a, b)
          : TimeCalls.scaled(operation, b, a);
    }
    return numeric(operation, List.of(a, b));
  }

  private static Expr rounded(boolean isDown, List<Expr> operands) {
    if (TimeCalls.isInterval(operands.get(0))) {
      throw new Unsupported(isDown ? "FLOOR" : "CEIL", "An interval cannot be rounded.");
    }
    return operands.size() == 1
        ? numeric(isDown ? "floor" : "ceil", operands)
        : TimeCalls.rounded(isDown ? "dateTrunc" : "dateCeil", operands.get(1), operands.get(0));
  }

  private static Expr toDigits(String function, List<Expr> operands) {
    Expr value = asNumber(operands.get(0));
    if (operands.size() == 1 && function.equals("round") && value.type() == SqlType.DOUBLE) {
      return Exprs.call(function, value.type(), value);
    }
    Expr digits =
        operands.size() == 1 ? Exprs.number(0) : Coercions.to(SqlType.BIGINT, operands.get(1));
    return Exprs.call(function, value.type(), value, digits);
  }

  private static Expr like(RexCall call, List<Expr> operands) {
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    List<Expr> texts = Lists.map(operands, each -> Coercions.to(SqlType.TEXT, each));
    UnaryOperator<Expr> folded =
        text -> operator.isCaseSensitive() ? text : Exprs.call("lower", SqlType.TEXT, text);
    Expr escape = texts.size() > 2 ? texts.get(2) : Exprs.text("\\");
    Expr pattern =
        Exprs.call(
            call.isA(SqlKind.LIKE) ? "like" : "similar",
            SqlType.PATTERN,
            folded.apply(texts.get(1)),
            folded.apply(escape));
    if (pattern instanceof Call compile
        && compile.operands().stream().allMatch(Literal.class::isInstance)) {
      Object[] constants = Lists.map(compile.operands(), Calls::textOf).toArray();
      Coercions.checkConstant(
          "'" + constants[0] + "'",
          () -> Builtins.invoke(Exprs.builtinOf(compile).orElseThrow(), constants));
    }
    Expr matches = Exprs.call("matches", SqlType.BOOLEAN, folded.apply(texts.get(0)), pattern);
    return operator.isNegated() ? Exprs.not(matches) : matches;
  }

  private static Expr trim(String ends, Expr characters, Expr text) {
    Expr trimmed = Coercions.to(SqlType.TEXT, text);
    trimmed =
        ends.equals("TRAILING") ? trimmed : Exprs.call("ltrim", SqlType.TEXT, trimmed, characters);
    return ends.equals("LEADING")
        ? trimmed
        : Exprs.call("rtrim", SqlType.TEXT, trimmed, characters);
  }

  private static List<Expr> booleans(List<Expr> operands) {
    return Lists.map(operands, operand -> Coercions.to(SqlType.BOOLEAN, operand));
  }

  private static String textOf(Expr symbol) {
    return String.valueOf(((Literal) symbol).value());
  }

  private static BigDecimal numberOf(RexLiteral literal) {
    return requireNonNull(literal.getValueAs(BigDecimal.class));
  }
}
