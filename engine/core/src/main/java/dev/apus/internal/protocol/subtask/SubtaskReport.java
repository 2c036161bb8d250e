package dev.apus.internal.protocol.subtask;

import dev.apus.JobStatus.Rejection;
import dev.apus.connector.Source;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.source.PartitionTime;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.Watermark;
import java.util.List;
import java.util.Optional;

/**
 * What a subtask that has recovered tells the coordinator.
 *
 * @param serial that of its latest directive
 * @param quiet whether it was asked to confirm, and all that it has taken is final
 * @param loaded whether its input has {@linkplain Directive#inputLoaded loaded}, and all that came
 *     of that is acknowledged
 * @param getsOn whether it has done new work since it started, or has had none to do for a while
 * @param lastEdit the number of the last edit that its durable checkpoint covers, or 0
 */
public record SubtaskReport(
    Address from,
    String node,
    long serial,
    boolean quiet,
    boolean loaded,
    boolean getsOn,
    int lastEdit,
    SourceProgress reader,
    Figures figures) {
  private static final long BEFORE_ANY_DIRECTIVE = 0;

  /** From a subtask that has read its ledger, and has yet to work. It gives way to any other. */
  static SubtaskReport ofRecovery(Address from, String node, Figures figures) {
    SourceProgress unknown =
        new SourceProgress(false, false, false, true, Long.MIN_VALUE, Optional.empty());
    return new SubtaskReport(
        from, node, BEFORE_ANY_DIRECTIVE, false, false, false, 0, unknown, figures);
  }

  /**
   * What only a source has to say.
   *
   * @param exhausted whether it has read all of its part of a bounded source
   * @param ended whether it has also told its receivers so, durably
   * @param busy whether it has records waiting
   * @param watermark if the source is aligned and this subtask is not idle
   * @param refusal why it cannot read on, so that the job must drain and then fail
   */
  public record SourceProgress(
      boolean exhausted,
      boolean ended,
      boolean caughtUp,
      boolean busy,
      long watermark,
      Optional<String> refusal) {
    public static final SourceProgress NONE =
        new SourceProgress(true, true, true, false, Watermark.END, Optional.empty());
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
      List<Rejection> rejections,
      List<PartitionTime> partitionTimes) {}
}
