package dev.apus.internal.protocol.subtask;

import java.util.List;

/**
 * What the coordinator tells a subtask, again and again.
 *
 * @param serial rises with every change, so that a directive that was overtaken is ignored
 * @param confirm whether the subtask is to say when it is quiet, all before it being so
 * @param busyReaders for a source, how many of its subtasks share the rate
 * @param siblingsWatermark for a source, the least watermark of its other subtasks
 * @param allExhausted for a source, whether all its subtasks have read all of their parts
 * @param inputLoaded for a stage on the way to a look-up's table, whether it has durably taken all
 *     that the sources held when the job started. For such a source it is true from the start
 * @param tableLoaded for a look-up, the same of its table alone
 * @param isSwitching whether a new generation follows the drain, while queries go on
 * @param edits those of its keys that no checkpoint is known to cover, in order
 */
public record Directive(
    long serial,
    Phase phase,
    boolean confirm,
    int busyReaders,
    long siblingsWatermark,
    boolean allExhausted,
    boolean inputLoaded,
    boolean tableLoaded,
    boolean isSwitching,
    List<StateEdit> edits) {
  /** What the job is doing. */
  public enum Phase {
    RUN,
    /** Running, while the sources find out whether they have read all there is. */
    CATCH_UP,
    /** No reading, no processing-time timers, no visits. */
    DRAIN
  }

  boolean isRunning() {
    return phase != Phase.DRAIN;
  }
}
