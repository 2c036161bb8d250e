package dev.apus.benchmarks.workload;

/** Digests one sink subtask's outputs of a key and a count, and keeps nothing per key. */
public final class CountTally {
  private long outputs;
  private long firsts;
  private long checksum;

  public void add(long key, long count) {
    outputs++;
    firsts += count == 1 ? 1 : 0;
    checksum += Digest.checksumOf(key, count);
  }

  /** The number of outputs since the last {@link #take}. */
  public long outputs() {
    return outputs;
  }

  /** Returns the digest so far, and begins the next. */
  public CountDigest take() {
    CountDigest digest = new CountDigest(outputs, firsts, checksum);
    outputs = 0;
    firsts = 0;
    checksum = 0;
    return digest;
  }
}
