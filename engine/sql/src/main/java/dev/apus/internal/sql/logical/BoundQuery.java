package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.List;
import java.util.Map;

/**
 * A query that has been checked, as a relation.
 *
 * @param values those of the columns, and then what else the rows are sorted by
 * @param times the event time of each table that has one
 */
public record BoundQuery(
    Refs refs,
    Relation relation,
    List<TableSchema.Attribute> columns,
    List<Ref> values,
    List<Ordering> order,
    Map<String, Integer> times) {}
