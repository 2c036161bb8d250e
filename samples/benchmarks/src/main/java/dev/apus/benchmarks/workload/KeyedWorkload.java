package dev.apus.benchmarks.workload;

import java.util.HashMap;
import java.util.Map;

/** The two ends of a job that emits, for each record, its key's running {@link Stats}. */
public final class KeyedWorkload implements Workload {
  private final Generator input;
  private final Map<Long, Stats> latest = new HashMap<>();
  private long outputs;
  private long checksum;

  public KeyedWorkload(int keys) {
    input = new Generator(keys);
  }

  @Override
  public Generator input() {
    return input;
  }

  public Tally newTally() {
    return new Tally(input);
  }

  /** Makes outputs count. Those of one key must be published in order. */
  public synchronized void publish(Digest digest) {
    outputs += digest.outputs();
    checksum += digest.checksum();
    latest.putAll(digest.latest());
  }

  @Override
  public synchronized long published() {
    return outputs;
  }

  @Override
  public synchronized void verify() {
    PlainLoop.verify(input, new Digest(outputs, checksum, latest));
  }
}
