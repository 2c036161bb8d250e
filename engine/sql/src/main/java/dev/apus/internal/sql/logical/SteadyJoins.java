package dev.apus.internal.sql.logical;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a row of a result from vanishing while its foreign key changes. The old pair and the new
 * one come from different subtasks, in either order. So the joins are made to answer for every row,
 * with or without a partner, and a row keeps its old answer until it has the new.
 */
public final class SteadyJoins {
  private final Refs refs;
  private final List<Ref> key;

  /** What an answer must pass to be a row of the result. */
  private final List<Expr> conditions = new ArrayList<>();

  private @Nullable Relation owner;
  private boolean hasForeignKey;

  private SteadyJoins(Refs refs, List<Ref> key) {
    this.refs = refs;
    this.key = key;
  }

  /** Rewrites a result that is to be a table with a key. */
  public static Relation of(Refs refs, Relation result, List<Ref> key) {
    if (result instanceof Relation.Project || result instanceof Relation.Filter) {
      Relation input = result.inputs().get(0);
      return input.columns().containsAll(key)
          ? result.withInputs(List.of(of(refs, input, key)))
          : result;
    }
    SteadyJoins joins = new SteadyJoins(refs, key);
    Relation answers = joins.answering(result);
    Relation owner = requireNonNull(joins.owner);
    return joins.hasForeignKey && mayChange(owner)
        ? new Relation.Steady(owner, answers, key).filter(joins.conditions)
        : result;
  }

  private Relation answering(Relation relation) {
    if (relation instanceof Relation.Project project
        && project.input() instanceof Relation.Joined
        && project.input().columns().containsAll(project.columns())) {
      return answering(project.input());
    }
    if (relation instanceof Relation.Joined join) {
      boolean isInner = join.kind() == JoinKind.INNER;
      if ((isInner || join.kind() == JoinKind.LEFT) && join.left().columns().containsAll(key)) {
        return answering(join, join.left(), join.right());
      }
      if (isInner && join.right().columns().containsAll(key)) {
        return answering(join, join.right(), join.left());
      }
    }
    owner = relation;
    return relation;
  }

  private Relation answering(Relation.Joined join, Relation referring, Relation referred) {
    hasForeignKey |=
        join.uses()
            .flatMap(Expr::refs)
            .anyMatch(column -> referring.columns().contains(column) && !key.contains(column));
    Relation left = answering(referring);
    Ref found = refs.create(SqlType.BOOLEAN);
    if (join.kind() == JoinKind.INNER) {
      conditions.add(found);
    }
    return left.join(JoinKind.LEFT, referred.extend(found, Exprs.TRUE), join.conditions());
  }

  private static boolean mayChange(Relation relation) {
    return relation instanceof Relation.Scan scan
        ? !scan.table().onlyGrows()
        : relation instanceof Relation.Grouped
            || relation instanceof Relation.Over
            || relation.inputs().stream().anyMatch(SteadyJoins::mayChange);
  }
}
