package dev.apus.internal.protocol.ownership;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.Membership;
import java.util.Map;
import java.util.function.LongSupplier;

/** What the coordinator, logs and subtasks of one job know of the node that they run on. */
public final class LocalJob {
  /**
   * What is the same for all of a node's jobs.
   *
   * @param isShared whether the journal is a database, which other nodes may use too
   * @param stateMemory the heap that state may take while it is moved to a new generation
   */
  public record Environment(
      Membership membership,
      LedgerReader ledgers,
      boolean isShared,
      long stateMemory,
      int cores,
      LongSupplier random) {}

  public final Graph graph;
  final Environment node;
  final Map<String, LogSpec> logs;

  /** Whether the journal had nothing of the job when this node opened it. */
  final boolean isNew;

  private int excusedTakeovers;
  private boolean awaitsJournal;

  public LocalJob(Graph graph, Map<String, LogSpec> logs, boolean isNew, Environment node) {
    this.graph = graph;
    this.logs = logs;
    this.isNew = isNew;
    this.node = node;
  }

  /** A coordinator claims the manifest unasked, which a node that may be cut off must not. */
  public boolean mayStart(EntityId.Role role) {
    return isHosted()
        && (role != EntityId.Role.COORDINATOR || !node.isShared || node.membership.reachesAll());
  }

  /** False once the node has given the job up. */
  boolean isHosted() {
    return node.membership.isHostOf(graph.name());
  }

  /** Whether a new coordinator or log server may get past a failure. A local disk does not heal. */
  boolean mayFailOver(FailureReport failure) {
    return node.isShared && !failure.fatal();
  }

  /**
   * Whether a takeover of the manifest may have been the last act of a node that the cluster lost.
   * Each is only blamed once, so two clusters on one journal cannot take a job in turns for ever.
   */
  synchronized boolean excusesTakeover() {
    boolean isExcused = excusedTakeovers < node.membership.losses();
    excusedTakeovers += isExcused ? 1 : 0;
    return isExcused;
  }

  /** Returns whether that is a change, so that an outage is logged once. */
  synchronized boolean setAwaitsJournal(boolean awaits) {
    boolean changes = awaits != awaitsJournal;
    awaitsJournal = awaits;
    return changes;
  }
}
