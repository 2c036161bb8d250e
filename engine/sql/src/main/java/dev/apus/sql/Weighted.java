package dev.apus.sql;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;

/**
 * A change of a query's result. Added up in any order, the weights of equal rows give the result.
 *
 * @param weight how many times the row is added, or taken back if it is negative
 */
public record Weighted<T>(T row, long weight) {
  /** Stores it as a record with the fields "row" and "weight". */
  public static <T> Codec<Weighted<T>> codec(Codec<T> rows) {
    return Unchecked.cast(Codec.ofRecord(Weighted.class).withField("row", rows));
  }
}
