package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.Builtins;
import dev.apus.internal.sql.function.EvaluationException;
import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes expressions, in the simplest form that is plain to see. */
public final class Exprs {
  public static final Expr.Literal TRUE = new Expr.Literal(true, SqlType.BOOLEAN);
  public static final Expr.Literal FALSE = new Expr.Literal(false, SqlType.BOOLEAN);
  public static final String EQUAL = "equal";
  public static final String LESS = "less";
  public static final String NOT = "not";
  public static final String PLUS = "plus";

  private Exprs() {}

  public static Literal number(long value) {
    return new Literal(value, SqlType.BIGINT);
  }

  public static Literal text(String value) {
    return new Literal(value, SqlType.TEXT);
  }

  public static Literal nullOf(SqlType type) {
    return new Literal(null, type);
  }

  public static Expr call(String function, SqlType type, Expr... operands) {
    return call(function, type, List.of(operands));
  }

  /** A call of a function, or its value if that is constant. */
  public static Expr call(String function, SqlType type, List<Expr> operands) {
    if (function.equals(LESS)) {
      Optional<Expr> whole = WholeComparisons.less(operands.get(0), operands.get(1));
      if (whole.isPresent()) {
        return whole.get();
      }
    }
    Call call = new Call(function, operands, type);
    Optional<Method> builtin = builtinOf(call);
    if (builtin.isEmpty()) {
      return call;
    }
    if (operands.stream().anyMatch(operand -> operand.equals(nullOf(operand.type())))) {
      return nullOf(type);
    }
    boolean isCompiled = type == SqlType.PATTERN || type == SqlType.TIME_PATTERN;
    if (isCompiled || !operands.stream().allMatch(Literal.class::isInstance)) {
      return call;
    }
    try {
      Object[] values = operands.stream().map(operand -> ((Literal) operand).value()).toArray();
      return new Literal(Builtins.invoke(builtin.get(), values), type);
    } catch (EvaluationException onlyIfReached) {
      return call;
    }
  }

  public static Optional<Method> builtinOf(Call call) {
    return Builtins.find(call.function(), call.operands().stream().map(Expr::type).toList());
  }

  public static Expr and(List<Expr> operands) {
    return connect(Form.AND, operands, TRUE);
  }

  public static Expr or(List<Expr> operands) {
    return connect(Form.OR, operands, FALSE);
  }

  public static Expr not(Expr operand) {
    return operand.is(NOT) ? ((Call) operand).operand(0) : call(NOT, SqlType.BOOLEAN, operand);
  }

  public static Expr isNull(Expr operand) {
    return call(Form.IS_NULL, SqlType.BOOLEAN, operand);
  }

  public static Expr isNotNull(Expr operand) {
    return not(isNull(operand));
  }

  public static Expr equal(Expr a, Expr b) {
    return call(EQUAL, SqlType.BOOLEAN, a, b);
  }

  public static Expr same(Expr a, Expr b) {
    return call(Form.SAME, SqlType.BOOLEAN, a, b);
  }

  public static Expr less(Expr a, Expr b) {
    return call(LESS, SqlType.BOOLEAN, a, b);
  }

  public static Expr isPositive(Expr number) {
    return less(number(0), number);
  }

  public static Expr when(Expr condition, Expr then, Expr otherwise) {
    return condition.equals(TRUE) ? then : call(Form.CASE, then.type(), condition, then, otherwise);
  }

  /** A value that is null unless a condition holds. */
  public static Expr when(Expr condition, Expr then) {
    return when(condition, then, nullOf(then.type()));
  }

  public static Expr coalesce(Expr first, Expr second) {
    return call(Form.COALESCE, first.type(), first, second);
  }

  /** A time that is so many microseconds later. */
  public static Expr shifted(Expr time, long micros) {
    return call(PLUS, time.type(), time, new Literal(micros, SqlType.INTERVAL));
  }

  /** A value as it must be in a key. */
  public static Expr canonical(Expr value) {
    boolean hasForms = value.type() == SqlType.DOUBLE || value.type() == SqlType.DECIMAL;
    return hasForms ? call("canonical", value.type(), value) : value;
  }

  /** The columns that cannot be null where a condition is true. */
  public static Stream<Ref> neededBy(Expr condition) {
    if (condition.is(NOT) && ((Call) condition).operand(0).is(Form.IS_NULL)) {
      Expr tested = ((Call) ((Call) condition).operand(0)).operand(0);
      return tested.is(NOT) ? Stream.empty() : neededBy(tested);
    }
    if (condition instanceof Call call) {
      return call.is(Form.IN) || builtinOf(call).isPresent()
          ? call.operands().stream().filter(operand -> !operand.is(NOT)).flatMap(Exprs::neededBy)
          : Stream.empty();
    }
    return condition.refs();
  }

  private static Expr connect(String function, List<Expr> operands, Literal neutral) {
    List<Expr> flat =
        operands.stream()
            .flatMap(operand -> operand.split(function).stream())
            .filter(operand -> !operand.equals(neutral))
            .distinct()
            .toList();
    return switch (flat.size()) {
      case 0 -> neutral;
      case 1 -> flat.get(0);
      default -> new Call(function, flat, SqlType.BOOLEAN);
    };
  }
}
