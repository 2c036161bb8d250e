package dev.apus.internal.sql.calcite;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Shift;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Converts expressions over one input. The relation grows meanwhile, by a join for each subquery
 * and by the columns that are computed.
 */
final class Scope {
  /** The function of a field that has nested ones. */
  static final String ROW = "row";

  final RelationConverter converter;

  /** The input as it was given, from which a subquery takes its correlations. */
  final Converted input;

  private final Map<Expr, Ref> computed = new HashMap<>();
  private final Map<RexNode, Expr> subqueries = new HashMap<>();
  private final WindowCalls windows = new WindowCalls(this);
  private Relation relation;

  Scope(RelationConverter converter, Converted input) {
    this.converter = converter;
    this.input = input;
    relation = input.relation();
  }

  /** The input, with all that the expressions so far need. */
  Relation relation() {
    relation = windows.addTo(relation);
    return relation;
  }

  void rewrite(UnaryOperator<Relation> change) {
    relation = change.apply(relation());
  }

  Expr convert(RexNode node) {
    if (node instanceof RexInputRef field) {
      return input.fields().get(field.getIndex());
    } else if (node instanceof RexLiteral literal) {
      return Calls.literal(literal);
    } else if (node instanceof RexFieldAccess access) {
      return fieldOf(access);
    } else if (node instanceof RexOver over) {
      return windows.convert(over);
    } else if (node instanceof RexSubQuery subquery) {
      if (!subqueries.containsKey(subquery)) {
        subqueries.put(subquery, new Subqueries(this).value(subquery));
      }
      return requireNonNull(subqueries.get(subquery));
    } else if (node.isA(SqlKind.SEARCH)) {
      return convert(RexUtil.expandSearch(converter.rexBuilder, null, node));
    } else if (node instanceof RexCall call) {
      return Calls.call(call, Lists.map(call.getOperands(), this::convert), converter.functions);
    }
    throw new Unsupported("?", "A query cannot have parameters. Put the values in a table.");
  }

  /** Keeps the rows that pass a condition. */
  void require(RexNode condition) {
    Expr test =
        condition instanceof RexSubQuery subquery
            ? new Subqueries(this).test(subquery)
            : convert(condition);
    rewrite(rows -> rows.filter(List.of(Coercions.to(SqlType.BOOLEAN, test))));
  }

  /** A column with a value. */
  Ref column(Expr value, String name) {
    if (value instanceof Ref own && relation.columns().contains(own)) {
      return own;
    }
    if (value.type() == SqlType.ROW) {
      throw new Unsupported(
          name, "Nested fields cannot be used as a whole here. Name one of them.");
    }
    Ref known = computed.get(value);
    if (known != null) {
      return known;
    }
    Ref column = converter.refs.create(value.type(), name);
    relation = (windows.gives(value) ? relation() : relation).extend(column, value);
    computed.put(value, column);
    converter.noteDefinition(column, value);
    return column;
  }

  /** A column with a value as it must be in a key. */
  Ref key(Expr value) {
    return column(Exprs.canonical(value), value instanceof Ref own ? own.name() : "");
  }

  /** A value as a field of a {@link Converted}. */
  Expr field(Expr value, String name) {
    if (value.is(ROW)) {
      return new Call(ROW, Lists.map(value.split(ROW), part -> field(part, name)), SqlType.ROW);
    }
    return Shift.of(value).filter(shift -> converter.isWindowEnd(shift.column())).isPresent()
            && value.usesOnly(relation.columns())
        ? value
        : column(value, name);
  }

  private Expr fieldOf(RexFieldAccess access) {
    RexNode row = access.getReferenceExpr();
    return row instanceof RexCorrelVariable outer
        ? converter.fieldOf(outer, access.getField())
        : convert(row).split(ROW).get(access.getField().getIndex());
  }
}
