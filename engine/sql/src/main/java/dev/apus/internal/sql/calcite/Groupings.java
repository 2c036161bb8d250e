package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Converts a {@code GROUP BY}. With several grouping sets it is a union of them. */
record Groupings(RelationConverter converter, Aggregate aggregate) {
  Converted convert() {
    Converted input = converter.convert(aggregate.getInput());
    List<Converted> sets = Lists.map(aggregate.getGroupSets(), set -> convert(input, set));
    return sets.size() == 1 ? sets.get(0) : SetOperations.unionAll(converter, sets);
  }

  private Converted convert(Converted input, ImmutableBitSet set) {
    Scope scope = new Scope(converter, input);
    Set<Ref> keys = new LinkedHashSet<>();
    List<Expr> values = new ArrayList<>();
    for (int index : aggregate.getGroupSet()) {
      Converted field = new Converted(input.relation(), List.of(input.fields().get(index)));
      List<Expr> parts =
          Lists.map(
              field.flatFields(),
              part -> set.get(index) ? keyOf(part, scope, keys) : Exprs.nullOf(part.type()));
      values.add(field.fieldsLike(parts).get(0));
    }
    List<Measure> measures = new ArrayList<>();
    aggregate.getAggCallList().forEach(call -> values.add(valueOf(call, set, scope, measures)));
    Scope results =
        new Scope(
            converter,
            new Converted(scope.relation().group(List.copyOf(keys), measures), List.of()));
    List<Expr> fields = Lists.map(values, value -> results.field(value, ""));
    return new Converted(results.relation(), fields);
  }

  /** The standard makes such an aggregate one of the enclosing query, and Calcite does not. */
  private static boolean isOfEnclosingQuery(Expr argument, Relation input) {
    if (!(input instanceof Relation.Project project)) {
      return false;
    }
    Expr value = argument.replacing(project.definitions());
    return value.usesAnyOf(project.input().columns())
        ? isOfEnclosingQuery(value, project.input())
        : value.refs().findAny().isPresent();
  }

  /** A window's start is grouped by through its end, so that the two are one key. */
  private static Expr keyOf(Expr field, Scope scope, Set<Ref> keys) {
    if (field instanceof Call) {
      field.refs().forEach(keys::add);
      return field;
    }
    Ref key = scope.key(field);
    keys.add(key);
    return key;
  }

  private static Expr valueOf(
      AggregateCall call, ImmutableBitSet set, Scope scope, List<Measure> measures) {
    if (call.getAggregation().getKind() == SqlKind.GROUPING) {
      return Exprs.number(
          call.getArgList().stream()
              .reduce(0, (bits, field) -> 2 * bits + (set.get(field) ? 0 : 1)));
    }
    if (call.distinctKeys != null || call.getAggregation().requiresOver()) {
      throw Unsupported.construct(call.getAggregation().getName());
    }
    List<Expr> fields = scope.input.fields();
    if (!call.getArgList().isEmpty()
        && isOfEnclosingQuery(fields.get(call.getArgList().get(0)), scope.input.relation())) {
      String name = call.getAggregation().getName();
      throw new Unsupported(
          name, name + " takes only columns of an enclosing query. Move it to that query.");
    }
    Ref filter = call.hasFilter() ? scope.column(fields.get(call.filterArg), "") : null;
    return Measures.convert(
        scope,
        call.getAggregation(),
        Lists.map(call.getArgList(), fields::get),
        call.isDistinct(),
        filter,
        measures::add);
  }
}
