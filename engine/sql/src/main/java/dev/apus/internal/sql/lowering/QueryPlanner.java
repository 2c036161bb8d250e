package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.logical.BoundQuery;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Pruning;
import dev.apus.internal.sql.logical.Pushdown;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.SteadyJoins;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.logical.UniqueKeys;
import dev.apus.internal.sql.physical.Feed;
import dev.apus.internal.sql.physical.QueryPlan;
import dev.apus.internal.sql.physical.SortColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Makes the plan of a query. */
public final class QueryPlanner {
  private QueryPlanner() {}

  /**
   * Rewrites a query and lowers it.
   *
   * @param key the columns by which the result is to be a table, if any
   */
  public static QueryPlan plan(BoundQuery query, List<Integer> key) {
    List<Ref> values = query.values();
    Relation relation = Pruning.of(Pushdown.of(query.relation()), values);
    Optional<List<Integer>> unique =
        UniqueKeys.of(relation)
            .map(columns -> Lists.map(columns, values::indexOf))
            .filter(
                columns -> !columns.isEmpty() && Collections.max(columns) < query.columns().size());
    if (!key.isEmpty()) {
      relation = SteadyJoins.of(query.refs(), relation, Lists.map(key, values::get));
    }
    Lowering lowering = new Lowering(query.refs(), query.times());
    // Equal numbers must be one key, also where the result's table is mirrored.
    List<Expr> written = new ArrayList<>(values);
    key.forEach(column -> written.set(column, Exprs.canonical(values.get(column))));
    Feed result = lowering.result(relation, written);
    List<SortColumn> order =
        Lists.map(
            query.order(),
            each ->
                new SortColumn(
                    values.indexOf(each.column()), each.isDescending(), each.nullsFirst()));
    List<TableSchema.Attribute> columns =
        Lists.zip(
            query.columns(),
            result.layout().slots(),
            (column, slot) ->
                new TableSchema.Attribute(
                    column.path(), slot.type(), slot.isNullable(), column.isNarrow()));
    return new QueryPlan(lowering.steps(), result, columns, order, unique);
  }
}
