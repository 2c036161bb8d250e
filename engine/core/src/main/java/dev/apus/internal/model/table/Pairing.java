package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a join of tables makes of two rows.
 *
 * @param keepsLeft whether a row of the first table that has no partner gives a result
 */
public record Pairing<A, B, O>(
    BiFunction<Optional<A>, Optional<B>, O> function, boolean keepsLeft, boolean keepsRight) {
  public static <A, B, O> Pairing<A, B, O> inner(BiFunction<A, B, O> function) {
    return new Pairing<>((a, b) -> function.apply(a.orElseThrow(), b.orElseThrow()), false, false);
  }

  public static <A, B, O> Pairing<A, B, O> left(BiFunction<A, Optional<B>, O> function) {
    return new Pairing<>((a, b) -> function.apply(a.orElseThrow(), b), true, false);
  }

  public static <A, B, O> Pairing<A, B, O> full(BiFunction<Optional<A>, Optional<B>, O> function) {
    return new Pairing<>(function, true, true);
  }

  public String kind() {
    return keepsRight ? "full join" : keepsLeft ? "left join" : "inner join";
  }

  /** Null if the two give no row. */
  @Nullable O apply(Optional<A> left, Optional<B> right) {
    boolean hasRow =
        left.isPresent() ? right.isPresent() || keepsLeft : right.isPresent() && keepsRight;
    return hasRow ? requireNonNull(function.apply(left, right), "A join's result is null") : null;
  }
}
