package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Decorrelator;
import dev.apus.internal.sql.logical.Equality;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.logical.UniqueKeys;
import dev.apus.internal.sql.logical.Unsupported;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Converts joins. */
record Joins(RelationConverter converter) {
  Converted join(Join join) {
    Converted left = converter.convert(join.getLeft());
    Converted right = converter.convert(join.getRight());
    List<Expr> fields = Lists.concat(left.fields(), right.fields());
    Converted pairs =
        new Converted(left.relation().join(JoinKind.INNER, right.relation(), List.of()), fields);
    if (join.getJoinType() == JoinRelType.INNER) {
      converter.bind(join.getVariablesSet(), join.getRowType(), fields);
      return converter.filter(pairs, join.getCondition());
    }
    List<Expr> conditions = conditionsOf(join.getCondition(), pairs);
    return switch (join.getJoinType()) {
      case LEFT ->
          new Converted(left.relation().join(JoinKind.LEFT, right.relation(), conditions), fields);
      case RIGHT ->
          new Converted(right.relation().join(JoinKind.LEFT, left.relation(), conditions), fields);
      case FULL ->
          new Converted(left.relation().join(JoinKind.FULL, right.relation(), conditions), fields);
      case ASOF, LEFT_ASOF -> {
        Expr match = conditionsOf(((AsofJoin) join).getMatchCondition(), pairs).get(0);
        Relation.AsOf.Version version = versionOf(match, left.relation());
        yield asOf(left, right, conditions, version, join.getJoinType() == JoinRelType.ASOF);
      }
      default -> throw Unsupported.construct(join.getJoinType().name());
    };
  }

  /** A {@code LATERAL} subquery, or a table {@code FOR SYSTEM_TIME AS OF} a column. */
  Converted correlate(Correlate join) {
    Converted left = converter.convert(join.getLeft());
    converter.bind(Set.of(join.getCorrelationId()), join.getLeft().getRowType(), left.fields());
    boolean isInner = join.getJoinType() == JoinRelType.INNER;
    RelNode table = join.getRight() instanceof Filter filter ? filter.getInput() : join.getRight();
    if (table instanceof Snapshot snapshot) {
      RexNode condition =
          join.getRight() instanceof Filter filter
              ? filter.getCondition()
              : converter.rexBuilder.makeLiteral(true);
      return temporal(left, snapshot, condition, isInner);
    }
    Converted right = converter.convert(join.getRight());
    Relation.Joined lateral =
        new Relation.Joined(
            isInner ? JoinKind.INNER : JoinKind.LEFT,
            left.relation(),
            right.relation(),
            List.of(),
            null);
    return new Converted(
        Decorrelator.join(converter.refs, left.relation(), lateral),
        Lists.concat(left.fields(), right.fields()));
  }

  private Converted temporal(
      Converted left, Snapshot snapshot, RexNode condition, boolean isInner) {
    Expr period = new Scope(converter, left).convert(snapshot.getPeriod());
    Converted right = converter.convert(snapshot.getInput());
    List<Expr> conditions = conditionsOf(condition, right);
    if (converter.isProcessingTime(period)) {
      return asOf(left, right, conditions, null, isInner);
    }
    if (!(right.relation() instanceof Relation.Scan scan)
        || scan.table().key().isEmpty()
        || scan.table().time().isEmpty()) {
      throw new Unsupported(
          "SYSTEM_TIME",
          "FOR SYSTEM_TIME AS OF an event time needs every version of a table. Give that table a primary key and a time, or use an ASOF JOIN.");
    }
    TableSchema table = scan.table();
    List<Ref> columns = scan.columns();
    List<Expr> key = Lists.map(table.key(), columns::get);
    List<Equality> equalities = equalitiesOf(conditions, left.relation(), scan);
    if (!Lists.map(equalities, Equality::right).containsAll(key)) {
      throw new Unsupported(
          "SYSTEM_TIME",
          "The condition must equate the whole primary key of " + table.name() + ".");
    }
    Expr isDelete =
        table.deleted().isEmpty()
            ? Exprs.FALSE
            : Exprs.coalesce(columns.get(table.deleted().getAsInt()), Exprs.FALSE);
    Relation.AsOf join =
        new Relation.AsOf(
            left.relation(),
            new Relation.Scan(table, columns, scan.fields(), /* isHistory= */ true),
            Lists.filter(equalities, equality -> key.contains(equality.right())),
            new Relation.AsOf.Version(period, columns.get(table.time().getAsInt()), isDelete),
            conditions,
            List.of(),
            converter.refs.create(SqlType.BOOLEAN));
    return resultOf(join, left, right, isInner);
  }

  private Converted asOf(
      Converted left,
      Converted right,
      List<Expr> conditions,
      Relation.AsOf.@Nullable Version version,
      boolean isInner) {
    List<Equality> keys = equalitiesOf(conditions, left.relation(), right.relation());
    List<Expr> others =
        Lists.filter(
            conditions,
            each -> equalitiesOf(List.of(each), left.relation(), right.relation()).isEmpty());
    if (version != null && !others.isEmpty()) {
      throw new Unsupported(
          "ASOF", "The ON of an ASOF JOIN may only equate columns of its two sides.");
    }
    Ref found = converter.refs.create(SqlType.BOOLEAN);
    List<Ref> rowKey =
        version == null ? UniqueKeys.of(right.relation()).orElse(List.of()) : List.of();
    return resultOf(
        new Relation.AsOf(left.relation(), right.relation(), keys, version, others, rowKey, found),
        left,
        right,
        isInner);
  }

  private static Converted resultOf(
      Relation.AsOf join, Converted left, Converted right, boolean isInner) {
    return new Converted(
        isInner ? join.filter(List.of(join.found())) : join,
        Lists.concat(left.fields(), right.fields()));
  }

  /** Puts any comparison in the form that the right time is the greatest up to the left one. */
  private static Relation.AsOf.Version versionOf(Expr match, Relation left) {
    boolean isStrict = !match.is(Exprs.NOT);
    Call less = (Call) (isStrict ? match : ((Call) match).operand(0));
    Expr earlier = less.operand(isStrict ? 0 : 1);
    Expr later = less.operand(isStrict ? 1 : 0);
    if (!earlier.type().isLong()) {
      throw new Unsupported(
          "MATCH_CONDITION", "A MATCH_CONDITION must compare times or whole numbers.");
    }
    boolean looksBack = later.usesAnyOf(left.columns());
    Expr own = looksBack ? later : Exprs.call("negate", earlier.type(), earlier);
    Expr other = looksBack ? earlier : Exprs.call("negate", later.type(), later);
    return new Relation.AsOf.Version(isStrict ? Exprs.shifted(own, -1) : own, other, Exprs.FALSE);
  }

  private List<Expr> conditionsOf(RexNode condition, Converted input) {
    if (RexUtil.SubQueryFinder.find(condition) != null) {
      throw new Unsupported(
          "ON", "Only an inner join can have a subquery in its ON. Filter one side first.");
    }
    Expr all = Coercions.to(SqlType.BOOLEAN, new Scope(converter, input).convert(condition));
    return all.equals(Exprs.TRUE) ? List.of() : all.split(Form.AND);
  }

  private static List<Equality> equalitiesOf(List<Expr> conditions, Relation left, Relation right) {
    return conditions.stream()
        .flatMap(each -> Equality.of(each, left.columns(), right.columns()).stream())
        .toList();
  }
}
