package dev.apus.benchmarks.nexmark.workload;

/** Digests the rows of one thread. */
public final class RowTally {
  private long rows;
  private long checksum;

  public void add(Row row) {
    add(row.added(), row.checksum());
  }

  /** Negative numbers take rows away. */
  public void add(long moreRows, long theirChecksum) {
    rows += moreRows;
    checksum += theirChecksum;
  }

  /** Returns the digest so far, and begins the next. */
  public RowDigest take() {
    RowDigest digest = new RowDigest(rows, checksum);
    rows = 0;
    checksum = 0;
    return digest;
  }
}
