package dev.apus.internal.protocol.subtask;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Settings;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.SourceRead;
import dev.apus.internal.execution.commit.WorkUnit;
import dev.apus.internal.execution.step.KeyEntities;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.log.LiveLedger;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.LocalJob;
import dev.apus.internal.protocol.ownership.SubtaskSession;
import dev.apus.internal.sharding.Member;
import dev.apus.internal.sharding.Membership;
import dev.apus.support.DamagedBytes;
import dev.apus.support.StoredJob;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each kind of subtask reads a damaged record of its ledger. */
class DamagedLedgersTest {
  private static final StoredJob JOB = StoredJob.DRAINED;
  private static final Manifest MANIFEST = JOB.manifest();
  private static final Plan PLAN = JOB.plan();
  private static final Directive RUN =
      new Directive(1, Directive.Phase.RUN, false, 1, 0, false, false, true, false, List.of());

  @Test
  void aRecordThatIsRecovered() {
    for (String step : List.of("words", StoredJob.KEEPER, "count", "out")) {
      DamagedBytes.of(JOB.largestCommitOf(step))
          .atMost(600)
          .feed(ApusException.class, bytes -> read(step, bytes));
    }
  }

  @Test
  void aRecordThatIsSoundButOfAnotherStep() {
    assertThatThrownBy(() -> read("out", JOB.largestCommitOf("words")))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("damaged", "lanes");
  }

  @Test
  void theOrderOfASwiftMapAndTheReadsOfASource() {
    List<WorkUnit> order = List.of(new WorkUnit(WorkUnit.Kind.TURN, 5, new int[] {0, 1}, 0, 99));
    DamagedBytes.feed(
        WorkUnit.SEQUENCE.toBytes(order),
        ApusException.class,
        bytes -> {
          List<WorkUnit> moves = WorkUnit.sequenceOf(bytes, 2);
          assertThat(moves).isNotEmpty();
          moves.forEach(move -> assertThat(IntStream.of(move.lanes())).isSubsetOf(0, 1));
        });
    DamagedBytes.of(Commit.fromBytes(JOB.largestCommitOf("words")).epoch().orElseThrow().content())
        .passingCuts(1, "the first byte alone is an empty list of reads in the first format")
        .feed(
            ApusException.class,
            bytes ->
                SourceRead.allOf(bytes, 2).forEach(read -> assertThat(read.made()).hasSize(2)));
  }

  @Test
  void whatASubtaskTakesForDamageOnlyRestartsItIfAnotherHasWrittenItsLedger() {
    LiveLedger ledger = new LiveLedger(List.of(new byte[0], new byte[0]));
    Membership alone = new Membership(new Member("self", 1));
    LocalJob job =
        new LocalJob(
            PLAN.graph(),
            Build.of(PLAN.graph(), ""),
            List.of(),
            false,
            new LocalJob.Environment(alone, ledger, true, 0, 1, () -> 0));
    SubtaskSession session =
        new SubtaskSession(job, StoredJob.addressOf("out"), message -> {}, command -> {});
    OriginSubtask sink = subtaskOf("out");
    session.receive(sink, new Ledger.Claimed(1), 0);
    session.append(new Ledger.Append(new byte[0], 0, false));
    ApusException ahead = new ApusException("The sink is ahead of the journal.");
    assertThat(session.failureOf(ahead).fatal()).as("after its own write").isTrue();
    ledger.append(new byte[0], 0);
    assertThat(session.failureOf(ahead).fatal()).isFalse();

    ControlMessage direct =
        new ControlMessage.ToSubtask(new SubtaskCommand.Direct(StoredJob.addressOf("out"), RUN));
    assertThatThrownBy(() -> session.receive(sink, direct, fromAnotherCoordinator -> {}, 0))
        .hasMessageContaining("taken over");
  }

  private static void read(String step, byte[] payload) {
    subtaskOf(step).read(List.of(new LedgerRecord(2, payload)), /* last= */ false, 0);
  }

  private static OriginSubtask subtaskOf(String step) {
    SubtaskLimits limits =
        SubtaskLimits.of(
            Settings.defaults(), PLAN, EngineMemory.of(1 << 28, 1 << 30, /* isCluster= */ false));
    SubtaskSpec spec = MANIFEST.specOf(PLAN, StoredJob.addressOf(step), limits);
    return (OriginSubtask) Subtask.of(spec, IDLE, RUN);
  }

  /** Reading a ledger asks the host for nothing but the entities, and those for nothing. */
  private static final SubtaskHost IDLE = idle(SubtaskHost.class);

  private static <T> T idle(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getName().equals("entities") ? idle(KeyEntities.class) : null));
  }
}
