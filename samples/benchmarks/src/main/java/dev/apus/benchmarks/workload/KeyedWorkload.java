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
    this(new Generator(keys));
  }

  public KeyedWorkload(Generator input) {
    this.input = input;
  }

  @Override
  public Generator input() {
    return input;
  }

  public OutputTally newTally() {
    return new OutputTally(input);
  }

  /**
   * Makes outputs count. Jet spreads one key's outputs over its sinks, so they may come in any
   * order.
   */
  public synchronized void publish(Digest digest) {
    outputs += digest.outputs();
    checksum += digest.checksum();
    digest.latest().forEach((key, stats) -> latest.merge(key, stats, Stats::later));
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
