package dev.apus.internal.sharding;

import org.jspecify.annotations.Nullable;

/**
 * Records as columns, which nobody changes once they are in a batch. A column is absent if nothing
 * downstream reads it, and {@code longKeys} and {@code late} also if they would be empty. One that
 * is {@linkplain PooledColumns borrowed} may be longer than its rows.
 *
 * @param keys words, see {@link KeyWords}
 */
public record Rows(
    Values values,
    long @Nullable [] keys,
    byte @Nullable [][] longKeys,
    long @Nullable [] times,
    boolean @Nullable [] late,
    @Nullable Positions positions,
    String @Nullable [] ids) {

  /** The most rows that an origin puts in one batch. */
  public static final int MAX = 8192;

  public static final Rows NONE =
      new Rows(new Values.OfObjects(new Object[0]), null, null, null, null, null, null);

  public int size() {
    return values.size();
  }
}
