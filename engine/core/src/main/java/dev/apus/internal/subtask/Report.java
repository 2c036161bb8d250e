package dev.apus.internal.subtask;

import dev.apus.JobStatus.Rejection;
import dev.apus.connector.Source;
import dev.apus.internal.commit.Counts;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.Watermark;
import java.util.List;

/**
 * What a subtask that has recovered tells the coordinator.
 *
 * @param serial that of its latest directive
 * @param quiet whether it was asked to confirm, and all that it has taken is final
 */
public record Report(
    Address from, String node, long serial, boolean quiet, Reader reader, Figures figures) {
  private static final long BEFORE_ANY_DIRECTIVE = 0;

  /** From a subtask that has read its ledger, and has yet to work. It gives way to any other. */
  static Report ofRecovery(Address from, String node, Figures figures) {
    Reader unknown = new Reader(false, false, false, true, Long.MIN_VALUE);
    return new Report(from, node, BEFORE_ANY_DIRECTIVE, false, unknown, figures);
  }

  public boolean isOfRecovery() {
    return serial == BEFORE_ANY_DIRECTIVE;
  }

  /**
   * What only a source has to say.
   *
   * @param exhausted whether it has read all of its part of a bounded source
   * @param ended whether it has also told its receivers so, durably
   * @param busy whether it has records waiting
   * @param watermark if the source is aligned and this subtask is not idle
   */
  public record Reader(
      boolean exhausted, boolean ended, boolean caughtUp, boolean busy, long watermark) {
    public static final Reader NONE = new Reader(true, true, true, false, Watermark.END);
  }

  /**
   * What is only reported for people to see.
   *
   * @param extent how much of its input a source has read; a total of 0 if it cannot tell
   */
  public record Figures(
      Counts counts,
      long readAtStart,
      Source.Extent extent,
      Gauges gauges,
      List<Rejection> rejections) {}
}
