package dev.apus.internal.execution.commit;

import dev.apus.internal.execution.store.StateDelta;

/**
 * A subtask as of an epoch's end, given the checkpoints before it. In a Swift map this is a cut.
 *
 * @param made the last batch of each output lane; empty at the start of a generation
 */
public record Checkpoint(
    long epoch, long[] made, Progress progress, Counts counts, StateDelta changes) {
  boolean fits(int inLanes, int outLanes) {
    return epoch == 0
        ? progress.lanes().size() <= inLanes
        : made.length == outLanes
            && progress.marks().length == inLanes
            && progress.lanes().size() == inLanes;
  }
}
