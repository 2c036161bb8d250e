package dev.apus.internal.simulation;

import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.protocol.subtask.SubtaskLimits;
import org.jspecify.annotations.Nullable;

/** How hard a simulation makes it for a job: its faults, its nodes and its limits. */
final class Conditions {
  private final World world;
  private final SimulatedLimits limits;
  private boolean hasFaults = true;
  private boolean isRoomy;
  private MemoryBudget roomyLanes = new MemoryBudget(1 << 30);
  private @Nullable Double checkedShare;
  private int nodes = 1;
  private boolean hasDatabaseOutages;

  Conditions(World world) {
    this.world = world;
    limits = new SimulatedLimits(world);
  }

  void stopFaults() {
    hasFaults = false;
    world.beFaulty(0, 0);
  }

  void putLimitsOutOfReach() {
    isRoomy = true;
  }

  void setLaneBudget(long bytes) {
    roomyLanes = new MemoryBudget(bytes);
  }

  void checkDeterminism(double share) {
    checkedShare = share;
  }

  void useCluster(int count) {
    nodes = count;
    hasDatabaseOutages = true;
  }

  SubtaskLimits limits() {
    double checked = checkedShare != null ? checkedShare : world.pick(0.0, 0.0, 1.0);
    return isRoomy ? limits.roomy(roomyLanes, checked) : limits.tight(checked);
  }

  /**
   * How many of a subtask's keys may have an entity. It varies, so a replay seldom has the same.
   */
  int liveKeys() {
    return isRoomy ? Integer.MAX_VALUE : world.pick(0, 1, 1, 2, 1000);
  }

  int nodes() {
    return nodes;
  }

  boolean hasDatabaseOutages() {
    return hasDatabaseOutages;
  }

  boolean hasFaults() {
    return hasFaults;
  }
}
