package dev.apus.internal.sharding;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The columns that one batch has from a {@link ColumnPool}. The first receiver to claim them has
 * them to itself, and gives them back. To everyone else the batch is then lost, so only a sender
 * that can make it again may borrow.
 */
public final class PooledColumns {
  private final ColumnPool pool;
  private final List<long[]> columns = new ArrayList<>();
  private final AtomicBoolean isClaimed = new AtomicBoolean();

  public PooledColumns(ColumnPool pool) {
    this.pool = pool;
  }

  /** For the sender, while it makes the batch. The array may be longer, and may hold anything. */
  public long[] borrow(int length) {
    long[] column = pool.take(length);
    columns.add(column);
    return column;
  }

  /** For the receiver, once it has done with the batch. */
  public void giveBack() {
    columns.forEach(pool::giveBack);
    columns.clear();
  }

  boolean claim() {
    return isClaimed.compareAndSet(false, true);
  }

  boolean isClaimed() {
    return isClaimed.get();
  }
}
