package dev.apus.benchmarks.workload;

/** Digests the results of one sink subtask, on that subtask's thread. */
public final class WindowTally {
  private WindowDigest digest = WindowDigest.EMPTY;

  public void add(long key, long endMillis, long count, double sum) {
    digest =
        digest.plus(
            new WindowDigest(
                1, count, SplitMix.hash(Digest.checksumOf(key, count) + endMillis), sum));
  }

  /** Returns the digest so far, and begins the next. */
  public WindowDigest take() {
    WindowDigest taken = digest;
    digest = WindowDigest.EMPTY;
    return taken;
  }
}
