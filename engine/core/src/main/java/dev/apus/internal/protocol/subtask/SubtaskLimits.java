package dev.apus.internal.protocol.subtask;

import dev.apus.Settings;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.sharding.Rows;
import java.time.Duration;

/**
 * The bounds of one subtask. None changes what a recorded unit of work gives when it is replayed.
 *
 * @param credit how many batches a lane may have under way
 * @param heldBytes the most heap that unacknowledged output may take
 * @param unitRows the most records in a read; a turn may have {@code credit} times as many
 * @param unacknowledgedReads bounds what a source may have to read again
 * @param epochBytes the size at which an epoch takes no more work, and {@code epochMillis} the age
 * @param cutBytes the size of changed state at which a cut is due, and {@code cutMillis} the age
 * @param sweepBytes the least cleaning that is worth doing
 * @param checkedShare the share of Swift calls that are made twice
 * @param trustedAheadMillis how far ahead of the clock a time moves a watermark, by default
 */
public record SubtaskLimits(
    int credit,
    long heldBytes,
    EngineMemory memory,
    int unitRows,
    int unacknowledgedReads,
    long epochBytes,
    long epochMillis,
    long cutBytes,
    long cutMillis,
    int sweepBytes,
    double checkedShare,
    long trustedAheadMillis) {

  /** A recorded turn may need this many batches of a lane at once, so it can never be lowered. */
  private static final int CREDIT = 64;

  private static final long MIB = 1 << 20;

  /** Sizes a subtask's units by its part of the lanes' budget, were its job the only one. */
  public static SubtaskLimits of(Settings settings, Plan plan, EngineMemory memory) {
    int subtasks =
        plan.stages().stream()
            .filter(stage -> stage.kind() != Stage.Kind.SINK)
            .mapToInt(Stage::parallelism)
            .sum();
    long share = memory.lanes().bytes() / subtasks;
    return new SubtaskLimits(
        CREDIT,
        clamp(share, MIB, 64 * MIB),
        memory,
        Rows.MAX,
        4096,
        clamp(share / 4, MIB / 4, 4 * MIB),
        settings.commitInterval().toMillis(),
        clamp(share / 4, MIB / 4, 32 * MIB),
        1000,
        64 * 1024,
        settings.determinismCheck(),
        Duration.ofDays(1).toMillis());
  }

  private static long clamp(long value, long least, long most) {
    return Math.max(least, Math.min(most, value));
  }
}
