package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Relation;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * One of Calcite's relations in our terms.
 *
 * @param fields what each of its fields is: a column, a {@link Shift} of one, or a row of such
 */
record Converted(Relation relation, List<Expr> fields) {
  /** The fields, with the rows among them taken apart. */
  List<Expr> flatFields() {
    return fields.stream().flatMap(Converted::flat).toList();
  }

  /** Fields of the same form, in place of the flat ones. */
  List<Expr> fieldsLike(List<? extends Expr> flat) {
    Iterator<? extends Expr> next = flat.iterator();
    return Lists.map(fields, field -> like(field, next));
  }

  static Stream<Expr> flat(Expr field) {
    return field.is(Scope.ROW)
        ? field.split(Scope.ROW).stream().flatMap(Converted::flat)
        : Stream.of(field);
  }

  private static Expr like(Expr field, Iterator<? extends Expr> next) {
    return field.is(Scope.ROW)
        ? new Call(
            Scope.ROW, Lists.map(field.split(Scope.ROW), part -> like(part, next)), SqlType.ROW)
        : next.next();
  }
}
