package dev.apus.benchmarks.workload;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The keyed job without an engine, as the judge of the engines' results. */
final class PlainLoop {
  /** Rounding depends on the order of addition, but by far less than this share of a sum. */
  private static final double SUM_TOLERANCE = 1e-10;

  private final long[] counts;
  private final double[] sums;
  private final double[] minimums;
  private long outputs;
  private long checksum;

  private PlainLoop(int keys) {
    counts = new long[keys];
    sums = new double[keys];
    minimums = new double[keys];
    Arrays.fill(minimums, Double.POSITIVE_INFINITY);
  }

  static void verify(Generator stoppedInput, Digest actual) {
    PlainLoop loop = new PlainLoop(stoppedInput.keys());
    for (int partition = 0; partition < Generator.PARTITIONS; partition++) {
      loop.read(stoppedInput.open(partition, 0));
    }
    loop.compareWith(actual);
  }

  private void read(Generator.Cursor records) {
    while (records.advance()) {
      int key = (int) records.key();
      counts[key]++;
      sums[key] += records.value();
      minimums[key] = Math.min(minimums[key], records.value());
      outputs++;
      checksum += Digest.checksumOf(key, counts[key]);
    }
  }

  private void compareWith(Digest actual) {
    if (actual.outputs() != outputs) {
      throw wrong("the number of outputs", actual.outputs(), outputs);
    }
    if (actual.checksum() != checksum) {
      throw wrong("the checksum of keys and counts", actual.checksum(), checksum);
    }
    for (int key = 0; key < counts.length; key++) {
      Stats expected = new Stats(counts[key], sums[key], minimums[key]);
      Stats last = actual.latest().get((long) key);
      if (last == null || !agree(last, expected)) {
        throw wrong("the last output of key " + key, last, expected);
      }
    }
  }

  private static boolean agree(Stats actual, Stats expected) {
    return actual.count() == expected.count()
        && actual.min() == expected.min()
        && Math.abs(actual.sum() - expected.sum()) <= SUM_TOLERANCE * expected.sum();
  }

  private static IllegalStateException wrong(
      String what, @Nullable Object actual, Object expected) {
    return new IllegalStateException(
        "Wrong result: %s is %s, but a plain loop gives %s.".formatted(what, actual, expected));
  }
}
