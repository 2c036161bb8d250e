package dev.apus.benchmarks.nexmark.workload;

/** What is kept of some rows. */
public record RowDigest(long rows, long checksum) {
  public static final RowDigest EMPTY = new RowDigest(0, 0);

  public RowDigest plus(RowDigest other) {
    return new RowDigest(rows + other.rows, checksum + other.checksum);
  }
}
