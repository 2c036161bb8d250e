package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Decorrelator;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Refs;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.List;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.jspecify.annotations.Nullable;

/** Converts the subqueries in an expression, each to a join and a column. */
final class Subqueries {
  private final Scope scope;
  private final Refs refs;

  Subqueries(Scope scope) {
    this.scope = scope;
    refs = scope.converter.refs;
  }

  Expr value(RexSubQuery subquery) {
    return convert(subquery, /* tellsNullFromFalse= */ true);
  }

  /** The value of a subquery of which it only matters whether it is true. */
  Expr test(RexSubQuery subquery) {
    return convert(subquery, /* tellsNullFromFalse= */ false);
  }

  private Expr convert(RexSubQuery subquery, boolean tellsNullFromFalse) {
    List<Expr> operands = Lists.map(subquery.getOperands(), scope::convert);
    Converted rows = scope.converter.convert(subquery.rel);
    boolean mayBeNull = tellsNullFromFalse && subquery.getType().isNullable();
    return switch (subquery.getKind()) {
      case SCALAR_QUERY -> scalar(rows);
      case EXISTS -> exists(rows.relation());
      case IN -> some(SqlKind.EQUALS, operands, rows, mayBeNull);
      case SOME -> some(comparisonOf(subquery), operands, rows, mayBeNull);
      case ALL ->
          Exprs.not(
              some(
                  comparisonOf(subquery).negateNullSafe(),
                  operands,
                  rows,
                  subquery.getType().isNullable()));
      default -> throw Unsupported.construct(subquery.getOperator().getName());
    };
  }

  private Expr scalar(Converted rows) {
    Expr value = rows.fields().get(0);
    Relation relation = rows.relation();
    for (;
        relation instanceof Relation.Project project && !value.isLarge();
        relation = project.input()) {
      value = value.replacing(project.definitions());
    }
    if (relation instanceof Relation.Grouped total && total.keys().isEmpty()) {
      join(JoinKind.INNER, total, List.of(), null);
      return value;
    }
    Scope inner = new Scope(scope.converter, rows);
    Ref argument = inner.column(rows.fields().get(0), "");
    Ref count = refs.create(SqlType.BIGINT);
    Ref only = refs.create(argument.type());
    List<Measure> measures =
        List.of(
            Measure.of(count, Measure.Kind.COUNT, null),
            Measure.of(only, Measure.Kind.MIN, argument));
    join(JoinKind.INNER, inner.relation().group(List.of(), measures), List.of(), null);
    return Exprs.when(Exprs.call("isSingle", SqlType.BOOLEAN, count), only);
  }

  private Expr exists(Relation rows) {
    if (!rows.correlations().isEmpty()) {
      return mark(rows, List.of());
    }
    // Every row of the outer query would meet each of its changes, so those are made few.
    Ref any = refs.create(SqlType.BOOLEAN);
    return mark(rows.extend(any, Exprs.TRUE).group(List.of(any), List.of()), List.of());
  }

  /** True if the comparison holds for a row. Otherwise it is null if that is unknown for one. */
  private Expr some(SqlKind comparison, List<Expr> operands, Converted rows, boolean mayBeNull) {
    Expr test =
        Exprs.and(
            Lists.zip(operands, rows.fields(), (a, b) -> Predicates.compare(comparison, a, b)));
    Expr holds = mark(rows.relation(), test.split(Form.AND));
    if (!mayBeNull) {
      return holds;
    }
    Expr isUnknown =
        operands.size() > 1 || operands.get(0).type() == SqlType.ROW
            ? mark(rows.relation(), List.of(Exprs.isNull(test)))
            : Exprs.or(
                List.of(
                    exists(rows.relation().filter(List.of(Exprs.isNull(rows.fields().get(0))))),
                    Exprs.and(List.of(Exprs.isNull(operands.get(0)), exists(rows.relation())))));
    return Exprs.or(List.of(holds, Exprs.when(Exprs.not(isUnknown), Exprs.FALSE)));
  }

  private Ref mark(Relation rows, List<Expr> conditions) {
    Ref mark = refs.create(SqlType.BOOLEAN);
    join(JoinKind.MARK, rows, conditions, mark);
    return mark;
  }

  private void join(JoinKind kind, Relation rows, List<Expr> conditions, @Nullable Ref mark) {
    scope.rewrite(
        outer ->
            Decorrelator.join(
                refs,
                scope.input.relation(),
                new Relation.Joined(kind, outer, rows, conditions, mark)));
  }

  private static SqlKind comparisonOf(RexSubQuery subquery) {
    return ((SqlQuantifyOperator) subquery.getOperator()).comparisonKind;
  }
}
