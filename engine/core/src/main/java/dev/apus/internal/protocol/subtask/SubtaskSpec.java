package dev.apus.internal.protocol.subtask;

import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.contracts.util.JobIds;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.step.WorkContext;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.model.graph.PartitionAssignment;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.sharding.Address;
import java.util.List;

/**
 * All that a subtask is made from.
 *
 * @param sinkId the job's id as a sink's destination knows it
 * @param retentionMillis how long past states stay readable
 * @param stored the manifest's list of the states of the stage's head
 * @param edition see {@link dev.apus.connector.SourceContext#edition}
 * @param restoredAt when the job was restored from backups, oldest first
 * @param isSinkMuted whether its sink is a mirror that is about to be rebuilt
 */
public record SubtaskSpec(
    String jobId,
    String sinkId,
    Plan plan,
    Stage stage,
    int subtask,
    List<StateSchema> stored,
    PartitionAssignment assignment,
    int edition,
    Waiver waiver,
    List<Long> restoredAt,
    boolean isSinkMuted,
    long retentionMillis,
    SubtaskLimits limits) {
  /**
   * How {@code Pipeline.acceptLossOrRepeats} bears on a stage.
   *
   * @param acceptsLoss whether a replay may differ from its record, since the user has said so
   */
  public record Waiver(boolean acceptsLoss, boolean feedsChangedRelay) {
    boolean needsAccount() {
      return acceptsLoss || feedsChangedRelay;
    }
  }

  public Address address() {
    return plan.address(stage, subtask);
  }

  /** Under the first edition, any time moves a watermark. */
  long trustedAheadMillis() {
    return edition == 1 ? Long.MAX_VALUE : limits.trustedAheadMillis();
  }

  WorkContext newWorkContext(SubtaskHost host) {
    return new WorkContext(
        clock -> JobIds.scopeOf(jobId, restoredAt, clock),
        subtask,
        stage.parallelism(),
        limits.checkedShare(),
        host::letTimePass,
        limits.memory().columns(),
        host);
  }

  StateStore newStore(StateAccess access, SubtaskHost host) {
    StoreResources resources =
        stage.head().keys() == null
            ? new StoreResources(plan.keyGroups(), 0, 0, new MemoryBudget(0), host::newSpillStore)
            : StoreResources.of(
                plan.keyGroups(),
                subtask,
                stage.parallelism(),
                limits.memory().state(),
                host::newSpillStore);
    CellFormat format = new CellFormat(stage.name(), access.slots(), stored);
    return new StateStore(
        access, format, resources, limits.sweepBytes(), host.entities()::passivate);
  }
}
