package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.List;

/** Makes the columns of one query. */
public final class Refs {
  private int next;

  public Ref create(SqlType type, String name) {
    return new Ref(next++, type, name);
  }

  public Ref create(SqlType type) {
    return create(type, "");
  }

  /** A new column for each of some. */
  public List<Ref> copiesOf(List<Ref> columns) {
    return columns.stream().map(column -> create(column.type(), column.name())).toList();
  }
}
