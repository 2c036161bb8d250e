package dev.apus.internal.simulation;

import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.protocol.subtask.EngineMemory;
import dev.apus.internal.protocol.subtask.SubtaskLimits;
import dev.apus.internal.sharding.ColumnPool;
import dev.apus.internal.sharding.Rows;

/** The limits that a simulation gives its subtasks. */
final class SimulatedLimits {
  /** No cut falls due while the clock stands still, so this bounds what a crash must replay. */
  private static final int STILL_UNACKNOWLEDGED_READS = 32;

  /** The clock is made up, so records' times have nothing to do with it. */
  private static final long ANY_TIME = Long.MAX_VALUE;

  private final World world;
  private final int credit;
  private final ColumnPool columns = new ColumnPool(1 << 10);

  SimulatedLimits(World world) {
    this.world = world;
    credit = world.pick(1, 1, 2, 3, 16);
  }

  /** Out of reach, but for what all lanes together may hold. */
  SubtaskLimits roomy(MemoryBudget lanes, double checkedShare) {
    return new SubtaskLimits(
        64,
        8 << 20,
        new EngineMemory(new MemoryBudget(1 << 30), lanes, null),
        Rows.MAX,
        world.isStill() ? STILL_UNACKNOWLEDGED_READS : 4096,
        4 << 20,
        100,
        32 << 20,
        1000,
        64 << 10,
        checkedShare,
        ANY_TIME);
  }

  /** Small, and other ones each time. */
  SubtaskLimits tight(double checkedShare) {
    return new SubtaskLimits(
        credit,
        world.pick(600, 3000, 1 << 20),
        new EngineMemory(
            new MemoryBudget(world.pick(0, 1000, 1 << 20)),
            new MemoryBudget(world.pick(0, 1 << 20, 1 << 20)),
            world.chance(0.5) ? columns : null),
        world.pick(1, 2, 5, 50),
        world.pick(2, 8, 4096),
        world.pick(1, 1 << 20),
        world.pick(1, 100),
        world.pick(1, 500, 1 << 20),
        world.pick(20, 1000),
        world.pick(1, 200, 64 << 10),
        checkedShare,
        ANY_TIME);
  }
}
