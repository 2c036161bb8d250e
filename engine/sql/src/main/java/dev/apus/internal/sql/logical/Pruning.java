package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Leaves out the columns that nothing uses, so that they are not read, sent or stored. */
public final class Pruning {
  private Pruning() {}

  /** The same rows with just these columns. */
  public static Relation of(Relation relation, Collection<Ref> wanted) {
    Relation own = withoutUnused(relation, wanted);
    Set<Ref> needed = new HashSet<>();
    own.uses().flatMap(Expr::refs).forEach(needed::add);
    if (!(own instanceof Relation.Project || own instanceof Relation.Grouped)) {
      needed.addAll(wanted);
    }
    Relation pruned =
        own.mapInputs(input -> of(input, Lists.filter(input.columns(), needed::contains)));
    List<Ref> kept = Lists.filter(pruned.columns(), wanted::contains);
    return kept.size() == pruned.columns().size()
        ? pruned
        : new Relation.Project(pruned, kept, List.copyOf(kept));
  }

  private static Relation withoutUnused(Relation relation, Collection<Ref> wanted) {
    List<Ref> columns = relation.columns();
    List<Integer> kept =
        IntStream.range(0, columns.size())
            .filter(i -> wanted.contains(columns.get(i)))
            .boxed()
            .toList();
    List<Ref> keptColumns = Lists.map(kept, columns::get);
    if (relation instanceof Relation.Scan scan) {
      return new Relation.Scan(
          scan.table(), keptColumns, Lists.map(kept, scan.fields()::get), scan.isHistory());
    }
    if (relation instanceof Relation.Project project) {
      return new Relation.Project(
          project.input(), keptColumns, Lists.map(kept, project.values()::get));
    }
    if (relation instanceof Relation.Union union) {
      return new Relation.Union(union.inputs(), keptColumns);
    }
    if (relation instanceof Relation.Grouped grouped) {
      List<Measure> used = Lists.filter(grouped.measures(), each -> wanted.contains(each.result()));
      return grouped.input().group(grouped.keys(), used);
    }
    if (relation instanceof Relation.Over over) {
      List<Relation.Over.Framed> used =
          Lists.filter(over.measures(), each -> wanted.contains(each.measure().result()));
      return used.isEmpty()
          ? withoutUnused(over.input(), wanted)
          : new Relation.Over(over.input(), over.partition(), over.order(), used);
    }
    if (relation instanceof Relation.Joined join
        && join.mark() != null
        && !wanted.contains(join.mark())) {
      return withoutUnused(join.left(), wanted);
    }
    return relation;
  }
}
