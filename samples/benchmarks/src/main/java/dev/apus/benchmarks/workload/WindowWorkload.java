package dev.apus.benchmarks.workload;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The two ends of a job that emits each key's count and sum in windows of ten seconds. */
public final class WindowWorkload implements Workload {
  public static final long SIZE_MILLIS = 10_000;

  /** Over all partitions, so a window has ten million records. */
  private static final long RECORDS_PER_MILLI = 1000;

  public static final long RECORDS_PER_WINDOW = SIZE_MILLIS * RECORDS_PER_MILLI;

  private static final double SUM_TOLERANCE = 1e-9;

  private final Generator input;
  private final int panes;
  private WindowDigest total = WindowDigest.EMPTY;

  /** With one pane, the windows tumble. */
  public WindowWorkload(int keys, int panes) {
    input = new Generator(keys);
    this.panes = panes;
  }

  /** The event time of the record that a cursor is at. */
  public static long timeOf(Input.Cursor cursor) {
    return (cursor.position() - 1) * Generator.PARTITIONS / RECORDS_PER_MILLI;
  }

  @Override
  public Generator input() {
    return input;
  }

  public long slideMillis() {
    return SIZE_MILLIS / panes;
  }

  public synchronized void publish(WindowDigest digest) {
    total = total.plus(digest);
  }

  /** The input records that the published windows stand for. */
  @Override
  public synchronized long published() {
    return total.records() / panes;
  }

  @Override
  public synchronized void verify() {
    WindowDigest expected = plainLoop();
    boolean exact =
        new WindowDigest(total.windows(), total.records(), total.checksum(), expected.sum())
            .equals(expected);
    if (!exact || Math.abs(total.sum() - expected.sum()) > SUM_TOLERANCE * expected.sum()) {
      throw new IllegalStateException(
          "The results come to %s, but a plain loop gives %s.".formatted(total, expected));
    }
  }

  private WindowDigest plainLoop() {
    List<Input.Cursor> cursors =
        IntStream.range(0, Generator.PARTITIONS)
            .<Input.Cursor>mapToObj(partition -> input.open(partition, 0))
            .toList();
    long[][] counts = new long[panes][input.keys()];
    double[][] sums = new double[panes][input.keys()];
    WindowTally tally = new WindowTally();
    for (int pane = 0, emptyPanes = 0; emptyPanes < panes; pane++) {
      Arrays.fill(counts[pane % panes], 0);
      Arrays.fill(sums[pane % panes], 0);
      emptyPanes++;
      long end = (pane + 1) * slideMillis();
      for (Input.Cursor cursor : cursors) {
        while (cursor.position() * Generator.PARTITIONS < end * RECORDS_PER_MILLI
            && cursor.advance()) {
          counts[pane % panes][(int) cursor.key()]++;
          sums[pane % panes][(int) cursor.key()] += cursor.value();
          emptyPanes = 0;
        }
      }
      closeWindow(end, counts, sums, tally);
    }
    return tally.take();
  }

  private void closeWindow(long end, long[][] counts, double[][] sums, WindowTally tally) {
    for (int key = 0; key < input.keys(); key++) {
      long count = 0;
      double sum = 0;
      for (int pane = 0; pane < panes; pane++) {
        count += counts[pane][key];
        sum += sums[pane][key];
      }
      if (count > 0) {
        tally.add(key, end, count, sum);
      }
    }
  }
}
