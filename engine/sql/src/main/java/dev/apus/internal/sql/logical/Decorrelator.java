package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a join of a subquery. A correlated one is computed once for all the values that it is asked
 * for, its <em>domain</em>, as in Neumann and Kemper's "Unnesting Arbitrary Queries".
 */
public final class Decorrelator {
  private final Refs refs;
  private final Relation outer;

  /** The columns of the outer query that the subquery uses. */
  private final List<Ref> bound;

  private Decorrelator(Refs refs, Relation outer, Relation subquery) {
    this.refs = refs;
    this.outer = outer;
    bound = Lists.filter(subquery.correlations(), outer.columns()::contains);
  }

  /**
   * Joins each left row with what the subquery gives for it.
   *
   * @param outer has all the rows of the left side, and the columns that the subquery uses
   */
  public static Relation join(Refs refs, Relation outer, Relation.Joined lateral) {
    Relation subquery = lateral.right();
    Decorrelator decorrelator = new Decorrelator(refs, outer, subquery);
    if (decorrelator.bound.isEmpty()) {
      return lateral;
    }
    Relation.Joined simpler = decorrelator.withoutTop(lateral);
    if (simpler != null) {
      return join(refs, outer, simpler);
    }
    if (subquery instanceof Relation.Grouped total
        && total.keys().isEmpty()
        && lateral.kind().givesPairs()
        && lateral.conditions().isEmpty()) {
      return decorrelator.withTotals(lateral.left(), total);
    }
    return decorrelator.matching(lateral, decorrelator.push(subquery));
  }

  /** Moves what the subquery does last into the join's conditions, where that is the same. */
  private Relation.@Nullable Joined withoutTop(Relation.Joined join) {
    if (join.right() instanceof Relation.Filter filter && !isCorrelated(filter.input())) {
      List<Expr> conditions = Lists.concat(filter.conditions(), join.conditions());
      return new Relation.Joined(join.kind(), join.left(), filter.input(), conditions, join.mark());
    }
    if (join.right() instanceof Relation.Project project
        && !join.kind().givesPairs()
        && join.uses().noneMatch(Expr::isLarge)) {
      Map<Ref, Expr> values = project.definitions();
      List<Expr> conditions = Lists.map(join.conditions(), each -> each.replacing(values));
      return new Relation.Joined(
          join.kind(), join.left(), project.input(), conditions, join.mark());
    }
    return null;
  }

  /** The rows of a relation for each value of the domain, with that value in the bound columns. */
  private Relation push(Relation relation) {
    if (!isCorrelated(relation)) {
      return domain().join(JoinKind.INNER, relation, List.of());
    }
    if (relation instanceof Relation.Filter filter) {
      return substitute(filter).orElseGet(() -> filter.mapInputs(this::push));
    }
    if (relation instanceof Relation.Project project) {
      return new Relation.Project(
          push(project.input()),
          Lists.concat(project.columns(), bound),
          Lists.concat(project.values(), bound));
    }
    if (relation instanceof Relation.Grouped grouped) {
      return grouped.keys().isEmpty()
          ? withTotals(domain(), grouped)
          : push(grouped.input()).group(Lists.union(grouped.keys(), bound), grouped.measures());
    }
    if (relation instanceof Relation.Over over) {
      return new Relation.Over(
          push(over.input()), Lists.union(over.partition(), bound), over.order(), over.measures());
    }
    if (relation instanceof Relation.Union union) {
      return new Relation.Union(
          Lists.map(union.inputs(), this::push), Lists.concat(union.columns(), bound));
    }
    if (relation instanceof Relation.Joined join) {
      return pushThrough(join);
    }
    throw new Unsupported(
        relation instanceof Relation.AsOf ? "JOIN" : "DESCRIPTOR",
        "The input of a window or an as-of join cannot depend on an enclosing query. Move that condition after it.");
  }

  private Relation pushThrough(Relation.Joined join) {
    if (join.kind() == JoinKind.FULL) {
      List<Ref> ofLeft = refs.copiesOf(bound);
      List<Ref> ofRight = refs.copiesOf(bound);
      List<Expr> either = Lists.zip(ofLeft, ofRight, Exprs::coalesce);
      Map<Ref, Expr> renames = new HashMap<>();
      IntStream.range(0, bound.size()).forEach(i -> renames.put(bound.get(i), ofLeft.get(i)));
      List<Expr> conditions =
          Lists.concat(
              Lists.zip(ofLeft, ofRight, Exprs::same),
              Lists.map(join.conditions(), condition -> condition.replacing(renames)));
      return renamed(push(join.left()), ofLeft)
          .join(JoinKind.FULL, renamed(push(join.right()), ofRight), conditions)
          .extend(bound, either);
    }
    if (!isCorrelated(join.right())) {
      return join.withInputs(List.of(push(join.left()), join.right()));
    }
    if (join.kind() == JoinKind.INNER && !isCorrelated(join.left())) {
      return join.withInputs(List.of(join.left(), push(join.right())));
    }
    Relation both = join.withInputs(List.of(push(join.left()), join.right()));
    return matching((Relation.Joined) both, push(join.right()));
  }

  /**
   * Where a filter equates each bound column with a value of its input, those values serve as the
   * domain. There may be more of them, which the join with the outer query drops.
   */
  private Optional<Relation> substitute(Relation.Filter filter) {
    if (isCorrelated(filter.input())) {
      return Optional.empty();
    }
    List<Expr> values = new ArrayList<>();
    for (Ref column : bound) {
      filter.conditions().stream()
          .flatMap(each -> Equality.of(each, List.of(column), filter.columns()).stream())
          .filter(equality -> equality.left().equals(column) && equality.right() instanceof Ref)
          .findFirst()
          .ifPresent(equality -> values.add(Exprs.canonical(equality.right())));
    }
    boolean isOnlyEquated =
        filter.conditions().stream().filter(each -> each.usesAnyOf(bound)).count() == bound.size();
    return values.size() == bound.size() && isOnlyEquated
        ? Optional.of(filter.over(filter.input().extend(bound, values)))
        : Optional.empty();
  }

  /** Gives each row the aggregates for its bound columns, of which a count of no rows is 0. */
  private Relation withTotals(Relation rows, Relation.Grouped total) {
    List<Ref> results = total.columns();
    List<Measure> measures = Lists.zip(total.measures(), refs.copiesOf(results), Measure::into);
    Relation.Joined join = new Relation.Joined(JoinKind.LEFT, rows, total, List.of(), null);
    return matching(join, push(total.input()).group(bound, measures))
        .extend(
            results,
            Lists.map(
                measures,
                measure ->
                    measure.kind() == Measure.Kind.COUNT
                        ? Exprs.coalesce(measure.result(), Exprs.number(0))
                        : measure.result()));
  }

  /** A join with another right side, in which partners have the same bound columns. */
  private Relation matching(Relation.Joined join, Relation right) {
    List<Ref> copies = refs.copiesOf(bound);
    List<Expr> conditions = Lists.concat(Lists.zip(bound, copies, Exprs::same), join.conditions());
    return new Relation.Joined(
        join.kind(), join.left(), renamed(right, copies), conditions, join.mark());
  }

  private Relation renamed(Relation relation, List<Ref> copies) {
    List<Ref> others = Lists.filter(relation.columns(), column -> !bound.contains(column));
    return new Relation.Project(
        relation, Lists.concat(others, copies), Lists.concat(others, bound));
  }

  private Relation domain() {
    List<Ref> copies = refs.copiesOf(bound);
    Relation distinct =
        new Relation.Project(outer, copies, Lists.map(bound, Exprs::canonical))
            .group(copies, List.of());
    return new Relation.Project(distinct, bound, List.copyOf(copies));
  }

  private boolean isCorrelated(Relation relation) {
    return !Collections.disjoint(relation.correlations(), bound);
  }
}
