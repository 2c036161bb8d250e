package dev.apus.internal.sharding;

import org.jspecify.annotations.Nullable;

/**
 * What a batch holds.
 *
 * @param watermark the lane's watermark once these rows are processed
 * @param clock the origin's recorded clock reading, for steps that record none of their own
 * @param weight an estimate of the heap that the rows take, in bytes
 * @param pooled null unless some of its columns are borrowed
 */
public record BatchContent(
    Rows rows, Watermark watermark, long clock, long weight, @Nullable PooledColumns pooled) {
  public BatchContent(Rows rows, Watermark watermark, long clock, long weight) {
    this(rows, watermark, clock, weight, null);
  }

  /** A batch that only fills its number. */
  public static BatchContent empty(long clock) {
    return new BatchContent(Rows.NONE, Watermark.START, clock, 0);
  }

  /** Whether a receiver has its borrowed columns, which may by now hold another batch. */
  boolean isSpent() {
    return pooled != null && pooled.isClaimed();
  }

  /** Returns false if it is spent. */
  boolean claim() {
    return pooled == null || pooled.claim();
  }
}
