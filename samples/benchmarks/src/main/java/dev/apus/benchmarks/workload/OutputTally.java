package dev.apus.benchmarks.workload;

import java.util.HashMap;
import java.util.Map;

/** Digests the outputs of one sink subtask, on that subtask's thread. */
public final class OutputTally {
  private final Generator input;
  private long outputs;
  private long checksum;
  private Map<Long, Stats> latest = new HashMap<>();

  OutputTally(Generator input) {
    this.input = input;
  }

  public void add(long key, long count, double sum, double min) {
    outputs++;
    checksum += Digest.checksumOf(key, count);
    if (input.isStopped()) {
      latest.merge(key, new Stats(count, sum, min), Stats::later);
    }
  }

  /** The number of outputs since the last {@link #take}. */
  public long outputs() {
    return outputs;
  }

  /** Returns the digest so far, and begins the next. */
  public Digest take() {
    Digest digest = new Digest(outputs, checksum, latest);
    outputs = 0;
    checksum = 0;
    latest = new HashMap<>();
    return digest;
  }
}
