package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.Measure;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Ranks rows as they come in their order. */
final class Ranks {
  private final Comparator<Tuple> order;
  private @Nullable Tuple last;
  private long number;
  private long rank;
  private long denseRank;

  /** Goes on after so many rows, with so many distinct places among them. */
  Ranks(Comparator<Tuple> order, long rows, long places) {
    this.order = order;
    number = rows;
    denseRank = places;
  }

  /** Moves on to the next row. */
  Ranks next(Tuple row) {
    number++;
    if (last == null || order.compare(last, row) != 0) {
      rank = number;
      denseRank++;
    }
    last = row;
    return this;
  }

  long get(Measure.Kind kind) {
    return switch (kind) {
      case RANK -> rank;
      case DENSE_RANK -> denseRank;
      default -> number;
    };
  }
}
