package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A condition that equates a value of one side with one of the other.
 *
 * @param matchesNull whether two nulls count as equal
 */
public record Equality(Expr left, Expr right, boolean matchesNull) {
  public static Optional<Equality> of(Expr condition, Collection<Ref> left, Collection<Ref> right) {
    if (!condition.is(Exprs.EQUAL) && !condition.is(Form.SAME)) {
      return Optional.empty();
    }
    Expr a = ((Call) condition).operand(0);
    Expr b = ((Call) condition).operand(1);
    boolean matchesNull = condition.is(Form.SAME);
    return Stream.of(new Equality(a, b, matchesNull), new Equality(b, a, matchesNull))
        .filter(sides -> isOf(sides.left, left) && isOf(sides.right, right))
        .findFirst();
  }

  private static boolean isOf(Expr value, Collection<Ref> columns) {
    return value.usesAnyOf(columns) && value.usesOnly(columns);
  }
}
