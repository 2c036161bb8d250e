package dev.apus.internal.protocol.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.protocol.log.LogAppend;
import dev.apus.internal.protocol.log.LogRequest;
import dev.apus.internal.protocol.log.LogResponse;
import dev.apus.internal.protocol.log.RecordOrigin;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.StartPlan;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.Member;
import dev.apus.internal.sharding.Membership;
import dev.apus.internal.simulation.PipelineGraphs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The rules that back one another up, so that a simulation seldom shows the loss of just one. */
class OwnershipRulesTest implements LedgerOwner.Effects {
  private static final Member SELF = new Member("self", 1);
  private static final Member OTHER = new Member("other", 2);
  private static final Address SUBTASK = new Address("job", 1, "in", 0);
  private static final Directive RUN =
      new Directive(1, Directive.Phase.RUN, false, 1, 0, false, false, true, false, List.of());

  private final Membership membership = new Membership(SELF);
  private final List<ControlMessage> sent = new ArrayList<>();
  private final List<String> claimed = new ArrayList<>();
  private final List<Ledger.Command> written = new ArrayList<>();
  private final Peer peer = sent::add;
  private final LocalJob job = hostedJob();
  private boolean isStopped;
  private boolean isHeapFull;

  @Test
  void aNodeThatMissesAPeerStartsNoCoordinator() {
    assertThat(job.mayStart(EntityId.ofCoordinator("job"))).isTrue();
    membership.update(List.of(SELF, OTHER), Set.of(OTHER));
    assertThat(job.mayStart(EntityId.ofCoordinator("job"))).isFalse();
    assertThat(job.mayStart(EntityId.ofSubtask(SUBTASK))).isTrue();
  }

  @Test
  void aCoordinatorMakesWayOnlyOnceItsNodeReachesAll() {
    LedgerOwner coordinator = coordinatorThatMeets(JournalFailures.unavailable("it", "is down"));
    membership.update(List.of(SELF, OTHER), Set.of(OTHER));
    coordinator.work(60_000);
    assertThat(isStopped).isFalse();
    membership.update(List.of(SELF, OTHER), Set.of());
    coordinator.work(60_500);
    assertThat(isStopped).isTrue();
  }

  @Test
  void oneTakeoverIsExcusedForEachLostNode() {
    membership.remove(OTHER, /* wasLost= */ true);
    coordinatorThatMeets(JournalFailures.fenced("it", "was claimed")).work(60_000);
    assertThat(isStopped).isTrue();

    isStopped = false;
    ManifestOwner second = coordinatorThatMeets(JournalFailures.fenced("it", "was claimed"));
    second.work(60_000);
    assertThat(isStopped).isFalse();
    assertThat(second.update().failure().orElseThrow().message()).contains("has a new owner");
  }

  @Test
  void aWatcherIgnoresACoordinatorThatWasReplaced() {
    JobWatcher watcher = new JobWatcher(peer, job);
    assertThat(watcher.receive(new ControlMessage.Update(7, 8, JobUpdate.NONE))).isPresent();
    assertThat(watcher.receive(new ControlMessage.Update(3, 4, JobUpdate.NONE))).isEmpty();
  }

  @Test
  void aCommandToStartWorksOnce() {
    List<SubtaskCommand.Start> started = new ArrayList<>();
    SubtaskSlot slot =
        new SubtaskSlot(
            job,
            new SubtaskSlot.Effects() {
              @Override
              public void start(SubtaskCommand.Start command, Peer coordinator) {
                started.add(command);
              }

              @Override
              public void forward(ControlMessage message, Peer sender) {}

              @Override
              public void stop() {}
            });
    slot.receive(new ControlMessage.ToSubtask(new SubtaskCommand.Direct(SUBTASK, RUN)), peer);
    long nonce = ((ControlMessage.Down) sent.get(0)).down().nonce();
    Manifest manifest =
        StartPlan.newJob(job.graph, "id", 1).with(Deployment.NONE.givenTo(job.build));
    ControlMessage start =
        new ControlMessage.ToSubtask(new SubtaskCommand.Start(SUBTASK, nonce, manifest, RUN));
    slot.receive(start, peer);
    slot.ended();
    slot.receive(start, peer);
    assertThat(started).hasSize(1);
  }

  @Test
  void aLogIsClaimedOnlyOnceOwnershipIsConfirmed() {
    LedgerOwner log = LedgerOwner.of(EntityId.ofLog("job", "in"), job, this);
    log.receive(request(0, List.of()), peer, 0);
    assertThat(sent).containsExactly(new ControlMessage.ConfirmOwnership(0));
    assertThat(claimed).isEmpty();
    log.receive(new ControlMessage.OwnershipConfirmed(0), peer, 0);
    log.receive(new ControlMessage.OwnershipConfirmed(0), peer, 0);
    assertThat(claimed).containsExactly("job/log/in");
  }

  /** A server that was replaced has not seen the producer's earlier records. */
  @Test
  void aLogRefusesARecordOnlyOnceAWriteHasShownThatItIsStillTheWriter() {
    LedgerOwner log = LedgerOwner.of(EntityId.ofLog("job", "in"), job, this);
    log.receive(new ControlMessage.OwnershipConfirmed(0), peer, 0);
    log.receive(new Ledger.Claimed(1), 0);
    log.receive(new Ledger.Appended(2), 0);
    log.receive(request(1, List.of(new LogAppend("inbox", 1, new byte[1], "p", 2, true))), peer, 0);
    log.work(0);
    assertThat(written).hasSize(2);
    assertThat(lastResponse().writtenGroup()).isZero();
    log.receive(new Ledger.Appended(3), 0);
    assertThat(lastResponse().refusals().get(0)).contains("expects number 1");
  }

  @Test
  void aLogThatRunsOutOfHeapFailsItsJobAndThrowsNothingAtItsActor() {
    LedgerOwner log = LedgerOwner.of(EntityId.ofLog("job", "in"), job, this);
    log.receive(request(0, List.of()), peer, 0);
    log.receive(new ControlMessage.OwnershipConfirmed(0), peer, 0);
    isHeapFull = true;
    log.receive(new Ledger.Claimed(1), 0);
    log.receive(request(0, List.of()), peer, 0);
    assertThat(sent).last().isInstanceOf(ControlMessage.LogFailed.class);
  }

  @Override
  public void claim(String ledgerId) {
    claimed.add(ledgerId);
  }

  @Override
  public void toLedger(Ledger.Command command) {
    if (isHeapFull) {
      throw new OutOfMemoryError("Java heap space");
    }
    written.add(command);
  }

  @Override
  public Peer peer(EntityId entity) {
    return peer;
  }

  @Override
  public void perform(Consumer<LedgerAccess> task, Consumer<Optional<FailureReport>> whenDone) {
    throw new AssertionError("No task is due");
  }

  @Override
  public void warn(String message) {}

  @Override
  public void stop() {
    isStopped = true;
  }

  private ManifestOwner coordinatorThatMeets(JournalException failure) {
    ManifestOwner coordinator = new ManifestOwner(job, this);
    coordinator.receive(new Ledger.Claimed(1), 0);
    coordinator.receive(new Ledger.Failed(failure), 0);
    return coordinator;
  }

  private LogResponse lastResponse() {
    return ((ControlMessage.FromLog) sent.get(sent.size() - 1)).response();
  }

  private static ControlMessage request(long group, List<LogAppend> appends) {
    return new ControlMessage.ToLog(
        new LogRequest(
            "client",
            group,
            appends,
            Optional.of(new RecordOrigin(new byte[0], Optional.empty())),
            0,
            0,
            -1,
            false,
            false,
            false));
  }

  private LocalJob hostedJob() {
    Pipeline pipeline = Pipeline.named("job");
    pipeline.inbox("in", Codec.INT);
    Graph graph = PipelineGraphs.of(pipeline);
    membership.update(List.of(SELF), Set.of());
    membership.apply("job", Map.of());
    membership.decide("job");
    LedgerReader empty =
        new LedgerReader() {
          @Override
          public Journal.Range range(String ledgerId) {
            return new Journal.Range(2, 1);
          }

          @Override
          public List<JournalEntry> fetch(String ledgerId, long from, long to, int maxBytes) {
            throw new AssertionError("There is nothing to fetch");
          }
        };
    return new LocalJob(
        graph,
        Build.of(graph, ""),
        LogSpec.allOf(graph).values(),
        /* isNew= */ true,
        new LocalJob.Environment(membership, empty, /* isShared= */ true, 0, 1, () -> 5));
  }
}
