package dev.apus.internal.protocol.ownership;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.JobNodes;
import dev.apus.internal.sharding.Membership;
import java.util.Collection;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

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
  public final Build build;
  final Environment node;

  /** By the names of their ledgers. */
  final Map<String, LogSpec> logs;

  /** Whether the journal had nothing of the job when this node opened it. */
  final boolean isNew;

  private volatile long oldestBackup = Long.MAX_VALUE;
  private int excusedTakeovers;
  private boolean awaitsJournal;

  public LocalJob(
      Graph graph, Build build, Collection<LogSpec> logs, boolean isNew, Environment node) {
    this.graph = graph;
    this.build = build;
    this.logs = logs.stream().collect(Collectors.toMap(LogSpec::storedName, spec -> spec));
    this.isNew = isNew;
    this.node = node;
  }

  /** See {@link dev.apus.internal.protocol.subtask.SubtaskHost#oldestBackup}. */
  public long oldestBackup() {
    return oldestBackup;
  }

  public void setOldestBackup(long time) {
    oldestBackup = time;
  }

  public JobNodes nodes() {
    return node.membership.nodesOf(graph.name());
  }

  /**
   * A coordinator claims the manifest unasked, which a node that may be cut off must not. A log
   * that only another build has must wait for that build.
   */
  public boolean mayStart(EntityId entity) {
    return isHosted()
        && switch (entity.role()) {
          case COORDINATOR -> !node.isShared || node.membership.reachesAll();
          case LOG -> logs.containsKey(entity.name());
          case SUBTASK, KEY -> true;
        };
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
