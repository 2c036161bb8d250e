package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;

/** Makes comparisons and conditional expressions. */
final class Predicates {
  /** From this many on, values are looked up in a set. */
  private static final int LONG_LIST = 16;

  private Predicates() {}

  static Expr compare(SqlKind kind, Expr left, Expr right) {
    if (left.type() == SqlType.ROW || right.type() == SqlType.ROW) {
      return compareRows(kind, left.split(Scope.ROW), right.split(Scope.ROW));
    }
    List<Expr> both = Coercions.unified(List.of(left, right));
    Expr a = both.get(0);
    Expr b = both.get(1);
    return switch (kind) {
      case EQUALS -> Exprs.equal(a, b);
      case NOT_EQUALS -> Exprs.not(Exprs.equal(a, b));
      case LESS_THAN -> Exprs.less(a, b);
      case GREATER_THAN -> Exprs.less(b, a);
      case LESS_THAN_OR_EQUAL -> Exprs.not(Exprs.less(b, a));
      case GREATER_THAN_OR_EQUAL -> Exprs.not(Exprs.less(a, b));
      case IS_NOT_DISTINCT_FROM -> Exprs.same(a, b);
      case IS_DISTINCT_FROM -> Exprs.not(Exprs.same(a, b));
      default -> throw Unsupported.construct(kind.sql);
    };
  }

  /** A row is null if all its fields are. */
  static Expr isNull(Expr value) {
    return value.type() == SqlType.ROW
        ? Exprs.and(Lists.map(value.split(Scope.ROW), Predicates::isNull))
        : Exprs.isNull(value);
  }

  /** An {@code OR}, which may be what is left of a long {@code IN}. */
  static Expr anyOf(List<Expr> alternatives) {
    Expr any = Exprs.or(alternatives);
    List<Expr> all = any.split(Form.OR);
    if (all.size() < LONG_LIST || !all.stream().allMatch(each -> each.is(Exprs.EQUAL))) {
      return any;
    }
    List<Expr> sought = Lists.map(all, each -> ((Call) each).operand(0));
    List<Expr> members = Lists.map(all, each -> Exprs.canonical(((Call) each).operand(1)));
    return sought.stream().distinct().count() == 1
            && members.stream().allMatch(Literal.class::isInstance)
        ? Exprs.call(
            Form.IN,
            SqlType.BOOLEAN,
            Lists.concat(List.of(Exprs.canonical(sought.get(0))), members))
        : any;
  }

  /** A {@code CASE}. Calcite makes one of {@code COALESCE}, which is known not to give null. */
  static Expr choice(List<Expr> operands) {
    int last = operands.size() - 1;
    List<Expr> values =
        IntStream.rangeClosed(0, last)
            .filter(i -> i % 2 == 1 || i == last)
            .mapToObj(operands::get)
            .toList();
    SqlType type = Coercions.commonType(values);
    boolean isCoalesce = true;
    List<Expr> converted = new ArrayList<>();
    for (int i = 0; i < last; i += 2) {
      Expr condition = Coercions.to(SqlType.BOOLEAN, operands.get(i));
      Expr value = operands.get(i + 1);
      isCoalesce &= condition.equals(Exprs.isNotNull(value));
      converted.addAll(List.of(condition, Coercions.to(type, value)));
    }
    converted.add(Coercions.to(type, operands.get(last)));
    if (type == SqlType.ROW) {
      throw new Unsupported(
          "CASE", "A CASE cannot give nested fields as a whole. Choose one field.");
    }
    return isCoalesce
        ? Exprs.call(Form.COALESCE, type, Coercions.unified(values))
        : Exprs.call(Form.CASE, type, converted);
  }

  private static Expr compareRows(SqlKind kind, List<Expr> left, List<Expr> right) {
    if (left.size() != right.size() || (kind != SqlKind.EQUALS && kind != SqlKind.NOT_EQUALS)) {
      throw new Unsupported(
          kind.sql, "Rows can only be compared with = and <>. Compare their fields.");
    }
    Expr equal = Exprs.and(Lists.zip(left, right, (a, b) -> compare(SqlKind.EQUALS, a, b)));
    return kind == SqlKind.EQUALS ? equal : Exprs.not(equal);
  }
}
