package dev.apus.internal.subtask;

import dev.apus.internal.persistence.SpillStore;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.step.KeyEntities;
import dev.apus.internal.step.SubtaskThread;

/** The world as a subtask sees it. An actor provides it in production, and a simulator in tests. */
public interface Host extends SubtaskThread {
  /** The message may be lost, repeated or overtaken. */
  void send(LaneMessage message);

  /** Appends to the subtask's ledger. No other write is in flight. */
  void append(byte[] payload, long keepFrom, boolean seal);

  void report(Report report);

  /** Tells the coordinator that a sink's writer was replaced, and why. The message may be lost. */
  void showRecovery(String reason);

  /** The node that this is, for people to see. */
  String node();

  SpillStore newSpillStore();

  KeyEntities entities();

  /** Returns when the wall clock has changed, for the determinism check. */
  void letTimePass();
}
