package dev.apus.internal.subtask;

import dev.apus.internal.graph.Deal;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.plan.Stage;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.StateSchema;
import dev.apus.internal.step.Frame;
import dev.apus.internal.store.Budget;
import dev.apus.internal.store.CellFormat;
import dev.apus.internal.store.Residence;
import dev.apus.internal.store.StateStore;
import dev.apus.internal.text.CopyIds;
import java.util.List;

/**
 * All that a subtask is made from.
 *
 * @param sinkId the job's id as a sink's destination knows it
 * @param retentionMillis how long past states stay readable
 * @param stored the manifest's list of the states of the stage's head
 * @param edition see {@link dev.apus.connector.SourceContext#edition}
 * @param acceptsLoss whether a replay may differ from its record, since the user has said so
 */
public record Assignment(
    String jobId,
    String sinkId,
    Plan plan,
    Stage stage,
    int subtask,
    List<StateSchema> stored,
    Deal deal,
    int edition,
    boolean acceptsLoss,
    long retentionMillis,
    Limits limits) {
  public Address address() {
    return plan.address(stage, subtask);
  }

  /** Under the first edition, any time moves a watermark. */
  long trustedAheadMillis() {
    return edition == 1 ? Long.MAX_VALUE : limits.trustedAheadMillis();
  }

  Frame newFrame(Host host) {
    return new Frame(
        CopyIds.scopeOf(jobId),
        subtask,
        stage.parallelism(),
        limits.checkedShare(),
        host::letTimePass,
        limits.memory().columns(),
        host);
  }

  StateStore newStore(StateAccess access, Host host) {
    Residence residence =
        stage.head().keys() == null
            ? new Residence(plan.keyGroups(), 0, 0, new Budget(0), host::newSpillStore)
            : Residence.of(
                plan.keyGroups(),
                subtask,
                stage.parallelism(),
                limits.memory().state(),
                host::newSpillStore);
    CellFormat format = new CellFormat(stage.name(), access.slots(), stored);
    return new StateStore(
        access, format, residence, limits.sweepBytes(), host.entities()::passivate);
  }
}
