package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Extent;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Ordering;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlKind;

/** Converts window functions. Those with one partition and order are computed together. */
final class WindowCalls {
  private record Sorting(List<Ref> partition, List<Ordering> order) {}

  private static final Extent SO_FAR = new Extent(/* isInRows= */ true, Extent.START, 0);

  private final Scope scope;
  private final Map<Sorting, List<Relation.Over.Framed>> pending = new LinkedHashMap<>();

  WindowCalls(Scope scope) {
    this.scope = scope;
  }

  static Relation numbered(Relation rows, List<Ref> partition, List<Ordering> order, Ref number) {
    Measure measure = Measure.of(number, Measure.Kind.ROW_NUMBER, null);
    return new Relation.Over(
        rows, partition, order, List.of(new Relation.Over.Framed(measure, SO_FAR)));
  }

  /** Adds the functions that have been converted since the last time. */
  Relation addTo(Relation rows) {
    Relation all = rows;
    for (Map.Entry<Sorting, List<Relation.Over.Framed>> each : pending.entrySet()) {
      all = new Relation.Over(all, each.getKey().partition, each.getKey().order, each.getValue());
    }
    pending.clear();
    return all;
  }

  /** Whether a value needs a function that has not been added yet. */
  boolean gives(Expr value) {
    return pending.values().stream()
        .flatMap(List::stream)
        .anyMatch(framed -> value.usesAnyOf(List.of(framed.measure().result())));
  }

  Expr convert(RexOver over) {
    RexWindow window = over.getWindow();
    if (over.isDistinct()
        || over.ignoreNulls()
        || window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
      throw new Unsupported(
          "OVER", "A window function cannot have DISTINCT, IGNORE NULLS or EXCLUDE.");
    }
    Sorting sorting =
        new Sorting(
            Lists.map(window.partitionKeys, key -> scope.key(scope.convert(key))),
            Lists.map(window.orderKeys, this::orderingOf));
    List<Expr> arguments = Lists.map(over.getOperands(), scope::convert);
    return switch (over.getKind()) {
      case ROW_NUMBER, RANK, DENSE_RANK ->
          rank(sorting, Measure.Kind.valueOf(over.getKind().name()));
      case LAG, LEAD -> neighbour(sorting, over.getKind(), arguments);
      case NTILE ->
          Exprs.call(
              "tile",
              SqlType.BIGINT,
              rank(sorting, Measure.Kind.ROW_NUMBER),
              count(sorting, Extent.ALL),
              Coercions.to(SqlType.BIGINT, arguments.get(0)));
      case CUME_DIST ->
          share(count(sorting, new Extent(false, Extent.START, 0)), count(sorting, Extent.ALL));
      case PERCENT_RANK -> {
        Expr others =
            Exprs.call(
                Form.GREATEST,
                SqlType.BIGINT,
                lessOne(count(sorting, Extent.ALL)),
                Exprs.number(1));
        yield share(lessOne(rank(sorting, Measure.Kind.RANK)), others);
      }
      default -> {
        Extent extent = extentOf(window, sorting);
        yield Measures.convert(
            scope,
            over.getAggOperator(),
            arguments,
            false,
            null,
            each -> add(sorting, each, extent));
      }
    };
  }

  private Ordering orderingOf(RexFieldCollation key) {
    return new Ordering(
        scope.key(scope.convert(key.left)),
        key.getDirection().isDescending(),
        key.getNullDirection() == RelFieldCollation.NullDirection.FIRST);
  }

  private Ref rank(Sorting sorting, Measure.Kind kind) {
    return add(
        sorting, Measure.of(scope.converter.refs.create(SqlType.BIGINT), kind, null), SO_FAR);
  }

  private Ref count(Sorting sorting, Extent extent) {
    return add(
        sorting,
        Measure.of(scope.converter.refs.create(SqlType.BIGINT), Measure.Kind.COUNT, null),
        extent);
  }

  /** {@code LAG} and {@code LEAD} take the first value of a frame of one row. */
  private Expr neighbour(Sorting sorting, SqlKind kind, List<Expr> arguments) {
    long distance = arguments.size() > 1 ? constantOf(arguments.get(1), kind.name()) : 1;
    long offset = kind == SqlKind.LAG ? -distance : distance;
    Extent extent = new Extent(/* isInRows= */ true, offset, offset);
    Ref argument = scope.column(arguments.get(0), "");
    Ref value =
        add(
            sorting,
            Measure.of(scope.converter.refs.create(argument.type()), Measure.Kind.FIRST, argument),
            extent);
    return arguments.size() < 3
        ? value
        : Predicates.choice(
            List.of(Exprs.isPositive(count(sorting, extent)), value, arguments.get(2)));
  }

  private Ref add(Sorting sorting, Measure measure, Extent extent) {
    pending
        .computeIfAbsent(sorting, unused -> new ArrayList<>())
        .add(new Relation.Over.Framed(measure, extent));
    return measure.result();
  }

  private Extent extentOf(RexWindow window, Sorting sorting) {
    return new Extent(
        window.isRows(),
        offsetOf(window.getLowerBound(), window, sorting),
        offsetOf(window.getUpperBound(), window, sorting));
  }

  private long offsetOf(RexWindowBound bound, RexWindow window, Sorting sorting) {
    RexNode distance = bound.getOffset();
    if (distance == null) {
      return bound.isCurrentRow() ? 0 : bound.isPreceding() ? Extent.START : Extent.END;
    }
    Expr length = scope.convert(distance);
    long offset = constantOf(length, bound.isPreceding() ? "PRECEDING" : "FOLLOWING");
    if (!window.isRows()) {
      SqlType type = sorting.order.get(0).column().type();
      if (!type.isLong()
          || length.type() == SqlType.MONTHS
          || (type == SqlType.DATE && offset % TimeFunctions.DAY != 0)) {
        throw new Unsupported(
            "RANGE",
            "A RANGE with a distance needs an order by a whole number or a time, and a distance of fixed length in that.");
      }
      offset = type == SqlType.DATE ? offset / TimeFunctions.DAY : offset;
    }
    return bound.isPreceding() ? -offset : offset;
  }

  private static long constantOf(Expr value, String keyword) {
    if (value instanceof Literal literal && literal.value() instanceof Long number) {
      return number;
    }
    throw new Unsupported(
        keyword, "The distance of " + keyword + " must be a constant whole number or interval.");
  }

  private static Expr lessOne(Expr number) {
    return Exprs.call("minus", SqlType.BIGINT, number, Exprs.number(1));
  }

  private static Expr share(Expr part, Expr whole) {
    return Exprs.call(
        "divide",
        SqlType.DOUBLE,
        Coercions.to(SqlType.DOUBLE, part),
        Coercions.to(SqlType.DOUBLE, whole));
  }
}
