package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.Optional;

/** A time as a column and so many microseconds more, as the start of a window is to its end. */
public record Shift(Ref column, long micros) {
  public static Optional<Shift> of(Expr time) {
    if (time instanceof Ref column) {
      return Optional.of(new Shift(column, 0));
    }
    if (time instanceof Call call
        && call.is(Exprs.PLUS)
        && call.type() == SqlType.TIMESTAMP
        && call.operand(1) instanceof Literal length
        && length.value() instanceof Long micros) {
      return of(call.operand(0)).map(inner -> new Shift(inner.column, inner.micros + micros));
    }
    return Optional.empty();
  }
}
