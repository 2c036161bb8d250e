package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.logical.Expr.Ref;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate or a window function.
 *
 * @param argument null for {@code COUNT(*)} and the ranks
 */
public record Measure(
    Ref result, Kind kind, @Nullable Ref argument, boolean isDistinct, @Nullable Ref filter) {
  /** Stored plans have the names of the ranks. */
  public enum Kind {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    VAR_POP,
    VAR_SAMP,
    FIRST,
    LAST,
    ROW_NUMBER,
    RANK,
    DENSE_RANK;

    public boolean isRank() {
      return this == ROW_NUMBER || this == RANK || this == DENSE_RANK;
    }
  }

  public static Measure of(Ref result, Kind kind, @Nullable Ref argument) {
    return new Measure(result, kind, argument, /* isDistinct= */ false, null);
  }

  public Stream<Ref> uses() {
    return Stream.concat(Stream.ofNullable(argument), Stream.ofNullable(filter));
  }

  Measure into(Ref other) {
    return new Measure(other, kind, argument, isDistinct, filter);
  }
}
