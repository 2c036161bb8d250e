package dev.apus.benchmarks.workload;

import java.util.Arrays;

/**
 * Input that goes through the keys in turn, so that it is known when each has been reached. A
 * record's value is the number of whole rounds before it. While keys go in turn, an even number of
 * them keeps each key to one partition, and so its records to one order.
 */
public final class Sweep implements Input {
  /** Cursors take positions in blocks, so that they share nothing from record to record. */
  private static final int BLOCK = 1024;

  private final int keys;
  private final long recordsInTurn;
  private final long[] lengths = new long[Generator.PARTITIONS];
  private boolean stopped;

  private Sweep(int keys, long recordsInTurn) {
    this.keys = keys;
    this.recordsInTurn = recordsInTurn;
  }

  /** Goes round until it is stopped. */
  public static Sweep endless(int keys) {
    return new Sweep(keys, Long.MAX_VALUE);
  }

  /** Goes round once, and then picks uniformly random keys until it is stopped. */
  public static Sweep onceThenRandom(int keys) {
    return new Sweep(keys, keys);
  }

  /** Goes round a fixed number of times. */
  public static Sweep rounds(int keys, long rounds) {
    Sweep sweep = endless(keys);
    Arrays.setAll(
        sweep.lengths, partition -> share(keys * rounds, Generator.PARTITIONS, partition));
    sweep.stop();
    return sweep;
  }

  /** The number of keys, which count from 0. */
  public int keys() {
    return keys;
  }

  @Override
  public Cursor open(int partition, long position) {
    return new SweepCursor(partition, position);
  }

  @Override
  public synchronized void stop() {
    stopped = true;
  }

  /** Reads the stopped input, and returns how many records each key has. */
  public int[] recordsByKey() {
    int[] counts = new int[keys];
    for (int partition = 0; partition < Generator.PARTITIONS; partition++) {
      for (Cursor cursor = open(partition, 0); cursor.advance(); ) {
        counts[(int) cursor.key()]++;
      }
    }
    return counts;
  }

  private static long share(long total, int takers, int taker) {
    return (total + takers - 1 - taker) / takers;
  }

  private synchronized long extend(int partition, long position) {
    if (!stopped) {
      lengths[partition] = Math.max(lengths[partition], position + BLOCK);
    }
    return lengths[partition];
  }

  private final class SweepCursor implements Cursor {
    private final int partition;
    private long position;
    private long until;
    private long index;

    SweepCursor(int partition, long position) {
      this.partition = partition;
      this.position = position;
    }

    @Override
    public boolean advance() {
      if (position >= until) {
        until = extend(partition, position);
      }
      if (position >= until) {
        return false;
      }
      index = position++ * Generator.PARTITIONS + partition;
      return true;
    }

    @Override
    public long key() {
      return Math.floorMod(index < recordsInTurn ? index : SplitMix.hash(index), keys);
    }

    @Override
    public double value() {
      long round = index / keys;
      return (double) round;
    }

    @Override
    public long position() {
      return position;
    }
  }
}
