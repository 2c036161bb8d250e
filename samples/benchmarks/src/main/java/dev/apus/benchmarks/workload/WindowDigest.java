package dev.apus.benchmarks.workload;

/** What is kept of some windows' results. */
public record WindowDigest(long windows, long records, long checksum, double sum) {
  static final WindowDigest EMPTY = new WindowDigest(0, 0, 0, 0);

  WindowDigest plus(WindowDigest other) {
    return new WindowDigest(
        windows + other.windows,
        records + other.records,
        checksum + other.checksum,
        sum + other.sum);
  }
}
