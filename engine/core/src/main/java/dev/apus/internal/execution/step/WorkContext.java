package dev.apus.internal.execution.step;

import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.failure.SubtaskThread;
import dev.apus.internal.sharding.ColumnPool;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What all the steps of one subtask share during one unit of work. */
public final class WorkContext {
  public final RecordMetadata causes = new RecordMetadata();
  final LongFunction<String> idScope;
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
   * Makes the context of one subtask.
   *
   * @param idScope what tells the ids of a copy from those of its original, by a unit's clock
   * @param checkedShare the share of Swift calls that are made twice
   * @param letTimePass returns when the wall clock has changed
   */
  public WorkContext(
      LongFunction<String> idScope,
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

  void holdOutput() {
    holdsOutput = true;
  }

  void begin(long number, long time, long inputWatermark) {
    unit = number;
    clock = time;
    watermark = inputWatermark;
  }

  /** A fused step follows the watermark of the port that feeds it. */
  void setWatermark(long time) {
    watermark = time;
  }
}
