package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.List;
import java.util.Optional;

/** Finds columns in which no two rows of a relation agree. */
public final class UniqueKeys {
  private UniqueKeys() {}

  /** It may miss some. */
  public static Optional<List<Ref>> of(Relation relation) {
    return find(relation).filter(relation.columns()::containsAll);
  }

  private static Optional<List<Ref>> find(Relation relation) {
    if (relation instanceof Relation.Grouped grouped) {
      return Optional.of(grouped.keys());
    }
    if (relation instanceof Relation.Scan scan) {
      List<Integer> key = scan.table().key();
      return key.isEmpty() || scan.isHistory() || !scan.fields().containsAll(key)
          ? Optional.empty()
          : Optional.of(Lists.map(key, field -> scan.columns().get(scan.fields().indexOf(field))));
    }
    if (relation instanceof Relation.Project || relation instanceof Relation.Filter) {
      return of(relation.inputs().get(0));
    }
    if (relation instanceof Relation.Over over) {
      return of(over.input());
    }
    if (relation instanceof Relation.Joined join && join.kind() != JoinKind.FULL) {
      if (!join.kind().givesPairs() || hasOnePartner(join, join.left(), join.right())) {
        return of(join.left());
      }
      if (join.kind() == JoinKind.INNER && hasOnePartner(join, join.right(), join.left())) {
        return of(join.right());
      }
    }
    return Optional.empty();
  }

  private static boolean hasOnePartner(Relation.Joined join, Relation own, Relation other) {
    List<Expr> equated =
        join.uses()
            .flatMap(each -> Equality.of(each, own.columns(), other.columns()).stream())
            .map(Equality::right)
            .toList();
    return of(other).filter(equated::containsAll).isPresent();
  }
}
