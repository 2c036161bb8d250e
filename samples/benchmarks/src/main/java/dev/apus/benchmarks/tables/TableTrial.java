package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.workload.Generator;
import java.util.concurrent.atomic.AtomicLongArray;

/** The two ends of one job, from which it is timed and checked. */
final class TableTrial {
  final TableQuery query;
  final Edits edits;

  /** How far each partition of the orders has been read. */
  private final AtomicLongArray ordersRead = new AtomicLongArray(Generator.PARTITIONS);

  private volatile boolean hasBegun;
  private long firstRead;
  private long lastResult;
  private long published;

  TableTrial(TableQuery query, Edits edits) {
    this.query = query;
    this.edits = edits;
  }

  /** How many changes of a partition are there to be read, by one that has read so many. */
  long available(Edits.Input input, int partition, long read) {
    begin();
    if (input == Edits.Input.CUSTOMERS) {
      return Edits.customerChangesAfter(ordersRead.get(partition));
    }
    ordersRead.accumulateAndGet(partition, read, Math::max);
    return edits.count();
  }

  void begin() {
    if (!hasBegun) {
      synchronized (this) {
        firstRead = hasBegun ? firstRead : System.nanoTime();
        hasBegun = true;
      }
    }
  }

  /** Takes what some changes of the result add to the sum of its rows' hashes. */
  synchronized void publish(long difference) {
    if (difference != 0) {
      published += difference;
      lastResult = System.nanoTime();
    }
  }

  synchronized long published() {
    return published;
  }

  /**
   * From the first change to the last result, which leaves out starting and stopping the engine.
   */
  synchronized double changesPerSecond() {
    long changes = query.inputs().stream().mapToLong(edits::countOf).sum() * Generator.PARTITIONS;
    return changes * 1e9 / (lastResult - firstRead);
  }
}
