package dev.apus.internal.step;

import dev.apus.internal.sharding.ColumnPool;
import org.jspecify.annotations.Nullable;

/** What all the steps of one subtask share during one unit of work. */
public final class Frame {
  public final Causes causes = new Causes();
  final String idScope;
  public final SubtaskThread thread;
  final int subtask;
  final int parallelism;
  final DeterminismCheck.Sampler sampler;
  final @Nullable ColumnPool pool;

  /** Whether the stage takes many batches in one unit, and holds all their output for its lanes. */
  boolean holdsOutput;

  /** The unit's number and clock reading, which are the same when it is replayed. */
  long unit;

  long clock;
  long watermark = Long.MIN_VALUE;

  /**
   * Makes the frame of one subtask.
   *
   * @param idScope what tells the ids of a copy from those of its original
   * @param checkedShare the share of Swift calls that are made twice
   * @param letTimePass returns when the wall clock has changed
   */
  public Frame(
      String idScope,
      int subtask,
      int parallelism,
      double checkedShare,
      Runnable letTimePass,
      @Nullable ColumnPool pool,
      SubtaskThread thread) {
    this.pool = pool;
    this.idScope = idScope;
    this.thread = thread;
    this.subtask = subtask;
    this.parallelism = parallelism;
    sampler = new DeterminismCheck.Sampler(checkedShare, letTimePass);
  }
}
