package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;

/** Converts {@code UNION}, {@code INTERSECT} and {@code EXCEPT}. */
final class SetOperations {
  private SetOperations() {}

  static Converted convert(RelationConverter converter, SetOp operation) {
    List<Converted> inputs = Lists.map(operation.getInputs(), converter::convert);
    if (operation.kind == SqlKind.UNION && operation.all) {
      return unionAll(converter, inputs);
    }
    List<SqlType> types = typesOf(inputs);
    List<Ref> columns = columnsOf(converter, inputs, types);
    if (operation.kind == SqlKind.UNION) {
      Relation all =
          new Relation.Union(Lists.map(inputs, each -> as(each, columns, true)), columns);
      return new Converted(all.group(columns, List.of()), inputs.get(0).fieldsLike(columns));
    }
    JoinKind kind = operation.kind == SqlKind.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
    Relation left = as(inputs.get(0), columns, true);
    left = operation.all ? left : left.group(columns, List.of());
    for (Converted input : inputs.subList(1, inputs.size())) {
      List<Ref> others = converter.refs.copiesOf(columns);
      Relation right = as(input, others, true);
      List<Expr> conditions = Lists.zip(columns, others, Exprs::same);
      if (operation.all) {
        // The third copy of a row is kept or dropped by whether the other side has a third.
        Ref own = converter.refs.create(SqlType.BIGINT);
        Ref other = converter.refs.create(SqlType.BIGINT);
        left = WindowCalls.numbered(left, columns, List.of(), own);
        right = WindowCalls.numbered(right, others, List.of(), other);
        conditions = Lists.append(conditions, Exprs.equal(own, other));
      }
      left = left.join(kind, right, conditions);
    }
    return new Converted(left, inputs.get(0).fieldsLike(columns));
  }

  static Converted unionAll(RelationConverter converter, List<Converted> inputs) {
    List<Ref> columns = columnsOf(converter, inputs, typesOf(inputs));
    Relation all = new Relation.Union(Lists.map(inputs, each -> as(each, columns, false)), columns);
    return new Converted(all, inputs.get(0).fieldsLike(columns));
  }

  private static Relation as(Converted input, List<Ref> columns, boolean areKeys) {
    List<Expr> values =
        Lists.zip(
            columns, input.flatFields(), (column, value) -> Coercions.to(column.type(), value));
    return new Relation.Project(
        input.relation(), columns, areKeys ? Lists.map(values, Exprs::canonical) : values);
  }

  private static List<Ref> columnsOf(
      RelationConverter converter, List<Converted> inputs, List<SqlType> types) {
    return Lists.zip(
        types,
        inputs.get(0).flatFields(),
        (type, first) -> converter.refs.create(type, first instanceof Ref own ? own.name() : ""));
  }

  private static List<SqlType> typesOf(List<Converted> inputs) {
    List<List<Expr>> fields = Lists.map(inputs, Converted::flatFields);
    if (fields.stream().map(List::size).distinct().count() > 1) {
      throw new Unsupported(
          "UNION", "The sides have different nested fields. Name the fields one by one.");
    }
    return IntStream.range(0, fields.get(0).size())
        .mapToObj(i -> Coercions.commonType(Lists.map(fields, each -> each.get(i))))
        .toList();
  }
}
