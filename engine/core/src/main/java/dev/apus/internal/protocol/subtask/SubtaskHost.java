package dev.apus.internal.protocol.subtask;

import dev.apus.internal.execution.failure.SubtaskThread;
import dev.apus.internal.execution.step.KeyEntities;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.sharding.LaneMessage;

/** The world as a subtask sees it. An actor provides it in production, and a simulator in tests. */
public interface SubtaskHost extends SubtaskThread {
  /** The message may be lost, repeated or overtaken. */
  void send(LaneMessage message);

  /** Appends to the subtask's ledger. No other write is in flight. */
  void append(byte[] payload, long keepFrom, boolean seal);

  void report(SubtaskReport report);

  /** Tells the coordinator that a sink's writer was replaced, and why. The message may be lost. */
  void showRecovery(String reason);

  /** The node that this is, for people to see. */
  String node();

  /**
   * A time that no kept backup of the job is older than. It is the end of time if none are kept.
   */
  default long oldestBackup() {
    return Long.MAX_VALUE;
  }

  SpillStore newSpillStore();

  KeyEntities entities();

  /** Returns when the wall clock has changed, for the determinism check. */
  void letTimePass();
}
