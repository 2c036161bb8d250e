package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Applies each condition as early as it can be, so that less is sent and stored. */
public final class Pushdown {

  private Pushdown() {}

  public static Relation of(Relation relation) {
    return push(relation, List.of());
  }

  static Relation push(Relation relation, List<Expr> conditions) {
    if (relation instanceof Relation.Filter filter) {
      return push(filter.input(), Lists.concat(factored(filter.conditions()), conditions));
    }
    if (relation instanceof Relation.Project project) {
      return throughProject(project, conditions);
    }
    if (relation instanceof Relation.Union) {
      return relation.mapInputs(input -> push(input, conditions));
    }
    if (relation instanceof Relation.Joined join) {
      return throughJoin(join, conditions);
    }
    if (relation instanceof Relation.Base) {
      return relation.filter(conditions);
    }
    List<Ref> passed = passedBy(relation);
    List<Expr> below = Lists.filter(conditions, each -> !passed.isEmpty() && each.usesOnly(passed));
    List<Relation> inputs = new ArrayList<>();
    for (Relation input : relation.inputs()) {
      inputs.add(push(input, inputs.isEmpty() ? below : List.of()));
    }
    return relation.withInputs(inputs).filter(without(conditions, below));
  }

  /** Takes what all the alternatives of a condition share out of it, as it may be a join's key. */
  static List<Expr> factored(List<Expr> conditions) {
    List<Expr> all = new ArrayList<>();
    for (Expr condition : Exprs.and(conditions).split(Form.AND)) {
      List<List<Expr>> cases = Lists.map(condition.split(Form.OR), each -> each.split(Form.AND));
      List<Expr> shared =
          Lists.filter(cases.get(0), part -> cases.stream().allMatch(each -> each.contains(part)));
      all.addAll(shared);
      List<Expr> rest = Lists.map(cases, each -> Exprs.and(without(each, shared)));
      if (!rest.contains(Exprs.TRUE)) {
        all.add(Exprs.or(rest));
      }
    }
    return without(all, List.of(Exprs.TRUE));
  }

  /** The columns by which the first input may be filtered in place of the result. */
  private static List<Ref> passedBy(Relation relation) {
    if (relation instanceof Relation.Grouped grouped) {
      return grouped.keys();
    }
    if (relation instanceof Relation.Over over) {
      return over.partition();
    }
    return relation instanceof Relation.Session session
        ? session.partition()
        : relation.inputs().get(0).columns();
  }

  private static Relation throughProject(Relation.Project project, List<Expr> conditions) {
    Map<Ref, Expr> values = project.definitions();
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr condition : conditions) {
      Expr inlined = condition.replacing(values);
      boolean stays =
          !inlined.equals(condition)
              && (inlined.isLarge() || inlined.parts().anyMatch(part -> part.is(Form.NOW)));
      if (stays || !above.isEmpty()) {
        above.add(condition);
      } else {
        below.add(inlined);
      }
    }
    return project.over(push(project.input(), factored(below))).filter(above);
  }

  private static Relation throughJoin(Relation.Joined join, List<Expr> conditions) {
    Relation left = join.left();
    Relation right = join.right();
    Ref mark = join.mark();
    if (mark != null && (conditions.contains(mark) || conditions.contains(Exprs.not(mark)))) {
      boolean isWanted = conditions.contains(mark);
      Relation kept =
          left.join(isWanted ? JoinKind.SEMI : JoinKind.ANTI, right, join.conditions())
              .extend(mark, isWanted ? Exprs.TRUE : Exprs.FALSE);
      return push(kept, without(conditions, List.of(isWanted ? mark : Exprs.not(mark))));
    }
    boolean needsRight =
        conditions.stream().flatMap(Exprs::neededBy).anyMatch(right.columns()::contains);
    if (join.kind() == JoinKind.INNER || (join.kind() == JoinKind.LEFT && needsRight)) {
      return JoinOrder.of(left.join(JoinKind.INNER, right, join.conditions()), conditions);
    }
    List<Expr> own = factored(join.conditions());
    boolean isFull = join.kind() == JoinKind.FULL;
    List<Expr> toLeft = Lists.filter(conditions, each -> !isFull && each.usesOnly(left.columns()));
    List<Expr> toRight = Lists.filter(own, each -> !isFull && each.usesOnly(right.columns()));
    return new Relation.Joined(
            join.kind(), push(left, toLeft), push(right, toRight), without(own, toRight), mark)
        .filter(without(conditions, toLeft));
  }

  private static List<Expr> without(List<Expr> all, List<Expr> some) {
    return Lists.filter(all, each -> !some.contains(each));
  }
}
