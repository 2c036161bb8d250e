package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Orders inner joins. Sizes are not known ahead, so the tables are taken as they are written,
 * except that one which has a key in common with those before it comes first.
 */
final class JoinOrder {
  private final List<Relation> tables = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();

  private JoinOrder() {}

  static Relation of(Relation joins, List<Expr> conditions) {
    JoinOrder order = new JoinOrder();
    order.collect(joins);
    order.conditions.addAll(conditions);
    return order.build();
  }

  private void collect(Relation relation) {
    if (relation instanceof Relation.Joined join && join.kind() == JoinKind.INNER) {
      join.inputs().forEach(this::collect);
      conditions.addAll(Pushdown.factored(join.conditions()));
    } else if (relation instanceof Relation.Filter filter) {
      collect(filter.input());
      conditions.addAll(Pushdown.factored(filter.conditions()));
    } else {
      tables.add(relation);
    }
  }

  private Relation build() {
    tables.replaceAll(table -> Pushdown.push(table, takeConditionsOn(table.columns())));
    Relation joined = tables.remove(0);
    while (!tables.isEmpty()) {
      Relation next = tables.remove(nextAfter(Set.copyOf(joined.columns())));
      List<Expr> own = takeConditionsOn(Lists.concat(joined.columns(), next.columns()));
      joined = joined.join(JoinKind.INNER, next, own);
    }
    return joined;
  }

  private int nextAfter(Set<Ref> known) {
    int related = -1;
    List<Expr> open = Lists.filter(conditions, each -> each.usesAnyOf(known));
    for (int i = 0; i < tables.size(); i++) {
      List<Ref> columns = tables.get(i).columns();
      if (open.stream().anyMatch(each -> Equality.of(each, known, columns).isPresent())) {
        return i;
      }
      if (related < 0 && open.stream().anyMatch(each -> each.usesAnyOf(columns))) {
        related = i;
      }
    }
    return Math.max(0, related);
  }

  private List<Expr> takeConditionsOn(List<Ref> columns) {
    Set<Ref> known = Set.copyOf(columns);
    List<Expr> taken = Lists.filter(conditions, each -> each.usesOnly(known));
    conditions.removeAll(taken);
    return taken;
  }
}
