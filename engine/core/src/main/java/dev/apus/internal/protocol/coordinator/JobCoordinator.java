package dev.apus.internal.protocol.coordinator;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.internal.contracts.util.ClockSteps;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.EditLog;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.LayoutChange;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.StartPlan;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.protocol.migration.Migration;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.JobNodes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The coordinator's part of the protocol. It owns the manifest, and acts on a change to it only
 * once that is durable: starting subtasks, ending a drain, switching to a new generation.
 */
public final class JobCoordinator {
  private static final Logger LOG = LoggerFactory.getLogger(JobCoordinator.class);
  private static final long TICK_MILLIS = 1000;

  /** Shards move while a generation begins, and what is sent to them meanwhile is lost. */
  private static final long TICK_MILLIS_UNTIL_HEARD = 200;

  /** The world as the coordinator sees it. */
  public interface Effects {
    /** Appends the manifest, and calls {@link #saved} when it is durable. One is in flight. */
    void save(byte[] manifest);

    /** The command may be lost, repeated or overtaken. */
    void send(SubtaskCommand command);

    /** Does slow work elsewhere, and calls {@link #taskDone} or {@link #fail}. One at a time. */
    void perform(Consumer<LedgerAccess> task);

    /** For a task: throws if another coordinator has written the manifest. */
    void checkOwnership();

    void announce(JobUpdate update);

    JobNodes nodes();
  }

  private final Graph graph;
  private final Build build;
  private final long memoryBytes;
  private final Effects effects;
  private final RestartTracker restarts = new RestartTracker();
  private final ReplacedBuilds replacedBuilds = new ReplacedBuilds();
  private final DownSubtasks downs = new DownSubtasks(restarts);
  private final ManifestWrites manifest;
  private final OpenEdits edits;
  private final HistoryExpiry expiry;
  private Runnable afterTask = () -> {};

  /** Set for as long as this coordinator waits for another build to run the job. */
  private @Nullable Succession waiting;

  private @Nullable SubtaskTracker subtasks;
  private Directive.Phase wanted = Directive.Phase.RUN;
  private Optional<Job.Outcome> outcome = Optional.empty();
  private Optional<FailureReport> failure = Optional.empty();
  private Optional<FailureReport> failureAfterDrain = Optional.empty();
  private boolean isUnderWay;

  /** Whether nodes may be shown the layout, which at a start must first fit their pipeline. */
  private boolean accepted;

  /** Until it has, a failure is no concern of other builds' nodes, which may go on with the job. */
  private boolean hasRun;

  private boolean drainIsOver;

  /** Whether subtasks are only started to answer queries, as those of a finished job are. */
  private boolean staysDrained;

  private long serial;
  private long tickAt;
  private long clock;

  /**
   * Makes the coordinator of one run of a job.
   *
   * @param memoryBytes the heap that state may take while it is moved to a new generation
   */
  public JobCoordinator(Graph graph, Build build, long memoryBytes, Effects effects) {
    this.build = build;
    this.graph = graph;
    this.memoryBytes = memoryBytes;
    this.effects = effects;
    manifest = new ManifestWrites(effects::save);
    edits = new OpenEdits(graph.name(), manifest, this::showEdits);
    expiry = new HistoryExpiry(graph, manifest, this::perform);
  }

  /**
   * Takes over, once the manifest's ledger is claimed and read.
   *
   * @param newJobId with {@code cores}, what a job that is not stored yet is given
   */
  public void begin(long claim, Optional<Manifest> stored, String newJobId, int cores, long now) {
    clock = now;
    serial = claim << Integer.SIZE;
    isUnderWay = stored.isPresent() && effects.nodes().isUnderWay();
    accepted = isUnderWay;
    if (stored.isPresent()) {
      manifest.beginWith(stored.get());
      waiting = new Succession(graph, build, isUnderWay);
      takeChargeIfDue(/* isAsked= */ false);
      return;
    }
    Manifest first = StartPlan.newJob(graph, newJobId, cores).with(Deployment.NONE.givenTo(build));
    if (first.status() == Manifest.Status.RUNNING) {
      run(first);
    } else {
      takeOver(first);
    }
  }

  /** Takes those of a node's requests that it can, in order. The node repeats the others. */
  public void consider(List<JobRequest> requests) {
    for (JobRequest request : manifest.hasBegun() ? requests : List.<JobRequest>of()) {
      if (request.equals(new JobRequest.Upgrade(build, manifest.latest().deployment().term()))) {
        takeChargeIfDue(/* isAsked= */ true);
      }
      Manifest current = manifest.latest();
      Deployment deployment = current.deployment();
      if (subtasks == null || !subtasks.isRunning() || deployment.isSwitching()) {
        return;
      }
      if (request instanceof JobRequest.Edit edit && edit.from().equals(build)) {
        edits.take(edit);
      } else if (request instanceof JobRequest.Rescale rescale
          && rescale.generation() == current.layout().generation()) {
        beginSwitch(current.with(deployment.switchingTo(build, rescale.parallelism())));
      } else if (request instanceof JobRequest.Upgrade upgrade
          && upgrade.term() == deployment.term()
          && !upgrade.to().equals(build)
          && effects.nodes().include(upgrade.to().digest())) {
        beginSwitch(current.with(deployment.switchingTo(upgrade.to(), 0)));
      }
    }
  }

  public void want(Directive.Phase phase) {
    wanted = phase.compareTo(wanted) > 0 ? phase : wanted;
    if (subtasks != null) {
      subtasks.enter(wanted);
    }
  }

  public void hear(SubtaskReport report) {
    if (subtasks != null && subtasks.has(report.from())) {
      if (report.getsOn()) {
        restarts.gotOn(report.from());
      }
      report.reader().refusal().ifPresent(this::failOnceDrained);
      edits.noteCommitted(subtasks, report);
      boolean wasHeard = subtasks.isHeard();
      subtasks.hear(report);
      if (!wasHeard && subtasks.isHeard()) {
        announce();
      }
      if (subtasks.isDrained() && !drainIsOver) {
        endDrain(subtasks);
      }
    }
  }

  /** Notes that a subtask is waiting in a call for another system. */
  public void hearOfOutage(Address subtask, String reason) {
    if (subtasks != null && subtasks.has(subtask)) {
      restarts.waits(subtask, reason, clock);
      subtasks.hearFrom(subtask);
    }
  }

  /** Notes that a subtask has replaced its sink's writer, which counts as a restart. */
  public void hearOfRecovery(Address subtask, String reason) {
    if (subtasks != null && subtasks.has(subtask)) {
      restarts.recovered(subtask, reason, clock);
    }
  }

  public void hear(SubtaskDown down) {
    if (subtasks != null && subtasks.has(down.of())) {
      downs.add(down);
      subtasks.hear(down);
    }
  }

  public void hearStall(Address subtask, String message) {
    if (subtasks != null && subtasks.has(subtask)) {
      subtasks.hearStall(subtask, message);
    }
  }

  /** Acts once a write has shown that this coordinator owns the job, unless it has yet to begin. */
  public void confirmOwnership(Runnable then) {
    if (manifest.hasBegun() && failure.isEmpty()) {
      manifest.afterWrite(then);
    }
  }

  /** Looks for a subtask whose shard has moved, without waiting for the next tick. */
  public void recall(Address subtask) {
    if (subtasks != null && subtasks.has(subtask)) {
      subtasks.direct(subtask);
    }
  }

  /** Does what is due, and returns when to be called again. It is also called after any input. */
  public long work(long now) {
    boolean isSetBack = ClockSteps.isSetBack(clock, now);
    clock = ClockSteps.after(clock, now);
    if (isSetBack) {
      restarts.restartPauses(now);
    }
    if (now >= tickAt || isSetBack) {
      takeChargeIfDue(/* isAsked= */ false);
      boolean isBeginning =
          isUnderWay && (subtasks == null ? waiting == null : !subtasks.isHeard());
      tickAt = now + (isBeginning ? TICK_MILLIS_UNTIL_HEARD : TICK_MILLIS);
      if (subtasks != null) {
        subtasks.directAll();
        subtasks.findQuietPartitions().forEach(quiet -> LOG.warn("{}", quiet.message()));
        if (!drainIsOver) {
          expiry.beginIfDue(clock);
        }
        replacedBuilds.forgetThoseGone(manifest, effects.nodes(), clock, this::announce);
      }
    }
    long next =
        subtasks == null
            ? tickAt
            : Math.min(tickAt, downs.startDue(subtasks, now, this::restart, this::fail));
    if (failure.isEmpty()) {
      manifest.writeIfDue();
    }
    return next;
  }

  public void saved() {
    List<Runnable> due = manifest.written();
    if (failure.isEmpty()) {
      due.forEach(Runnable::run);
    }
  }

  public void taskDone() {
    if (failure.isEmpty()) {
      afterTask.run();
    }
  }

  public void fail(FailureReport cause) {
    if (failure.isEmpty()) {
      failure = Optional.of(cause);
      announce();
      stopSubtasks();
    }
  }

  public JobUpdate update() {
    Optional<Manifest> shown = manifest.durable().filter(unused -> accepted);
    Optional<JobLayout> layout = shown.map(Manifest::layout);
    boolean isVacant = waiting != null;
    return new JobUpdate(
        layout,
        shown.map(Manifest::deployment).orElse(Deployment.NONE),
        shown.map(job -> job.edits().summary()).orElse(EditLog.Summary.NONE),
        subtasks == null
            ? JobFigures.NONE
            : subtasks.figures(layout.map(JobLayout::parallelism).orElse(0), restarts, clock),
        subtasks == null ? isVacant : subtasks.isHeard(),
        isVacant,
        outcome,
        failure,
        hasRun ? Optional.empty() : Optional.of(build.digest()));
  }

  private void takeChargeIfDue(boolean isAsked) {
    Succession succession = waiting;
    if (succession == null || failure.isPresent()) {
      return;
    }
    Manifest stored = manifest.latest();
    JobNodes nodes = effects.nodes();
    Optional<Manifest> taken = succession.takeCharge(stored, nodes, isAsked);
    if (taken.isPresent()) {
      waiting = null;
      staysDrained = succession.isOver(stored);
      takeOver(taken.get());
    } else if (succession.isOver(stored) && !nodes.include(stored.deployment().build().digest())) {
      outcome = Optional.of(outcomeOf(stored));
    }
  }

  /** Goes on with a job that this build is in charge of, in a new generation if need be. */
  private void takeOver(Manifest stored) {
    StartPlan plan = StartPlan.of(graph, stored, isUnderWay);
    if (plan.change().isEmpty()) {
      run(plan.current());
      return;
    }
    LayoutChange change = plan.change().get();
    Deployment switching = stored.deployment().switchingTo(build, change.to().parallelism());
    if (stored.status() == Manifest.Status.RUNNING) {
      run(plan.current().with(switching));
    } else {
      migrate(stored.with(switching), plan.current().with(switching), change);
    }
  }

  /**
   * "Drained" is cleared durably before any subtask may work, and in the very write that switches
   * to a new generation: one whose subtasks have yet to begin must not be shared out again.
   */
  private void run(Manifest stored) {
    boolean isOver = staysDrained || stored.status() == Manifest.Status.FINISHED;
    Manifest current =
        (isOver ? stored : stored.with(Manifest.Status.RUNNING))
            .with(stored.deployment().running())
            .retaining(graph, clock);
    if (!current.obsolete().isEmpty()) {
      manifest.save(
          current,
          () ->
              perform(
                  ledgers -> current.obsolete().forEach(ledgers::erase),
                  () -> run(current.withoutObsolete())));
      return;
    }
    manifest.save(
        current,
        () -> {
          boolean isSwitching = current.deployment().isSwitching();
          subtasks =
              new SubtaskTracker(
                  current.layout().plan(graph),
                  isOver ? Directive.Phase.DRAIN : wanted,
                  current.edits().open(),
                  () -> ++serial,
                  effects::send);
          drainIsOver = false;
          if (isSwitching) {
            subtasks.drainForSwitch();
          } else {
            subtasks.directAll();
          }
          accepted |= !isSwitching;
          hasRun |= !current.deployment().awaitsGeneration();
          announce();
        });
  }

  /** The switch is stored before its drain, so that no successor takes that for the job's end. */
  private void beginSwitch(Manifest switching) {
    if (!expiry.isUnderWay()) {
      isUnderWay = true;
      manifest.save(
          switching,
          () -> {
            if (subtasks != null) {
              subtasks.drainForSwitch();
            }
            announce();
          });
    }
  }

  private void showEdits() {
    if (subtasks != null) {
      subtasks.assign(manifest.durable().orElseThrow().edits().open());
    }
    announce();
  }

  private void announce() {
    effects.announce(update());
  }

  /** The way on may be to add a step, which only a drained job allows. */
  private void failOnceDrained(String reason) {
    if (failureAfterDrain.isEmpty()) {
      LOG.warn("Job '{}' drains, and will then fail. {}", graph.name(), reason);
      failureAfterDrain = Optional.of(FailureReport.of("source", new ApusException(reason)));
      want(Directive.Phase.DRAIN);
    }
  }

  private void endDrain(SubtaskTracker drained) {
    drainIsOver = true;
    Manifest current = manifest.latest();
    boolean finished = current.status() == Manifest.Status.FINISHED || drained.hasInputEnded();
    if (finished && failureAfterDrain.isEmpty()) {
      failureAfterDrain =
          drained
              .figures(0, restarts, clock)
              .lackOfUsableInput(graph)
              .map(reason -> FailureReport.of("source", new ApusException(reason)));
    }
    Manifest stopped = current.with(finished ? Manifest.Status.FINISHED : Manifest.Status.DRAINED);
    manifest.save(
        stopped,
        () -> {
          if (failureAfterDrain.isPresent()) {
            fail(failureAfterDrain.get());
          } else if (stopped.deployment().isSwitching()) {
            switchOver(stopped);
          } else {
            outcome = Optional.of(outcomeOf(stopped));
            announce();
          }
        });
  }

  /** Another build migrates the job itself, in a coordinator that follows this one on its nodes. */
  private void switchOver(Manifest drained) {
    Deployment deployment = drained.deployment();
    Build next = deployment.pending().orElseThrow().build();
    stopSubtasks();
    if (next.equals(build)) {
      takeOver(drained);
    } else if (!effects.nodes().include(next.digest())) {
      takeOver(drained.with(deployment.withoutSwitch()));
    } else {
      manifest.save(
          drained.with(deployment.givenTo(next)),
          () -> {
            waiting = new Succession(graph, build, /* isUnderWay= */ true);
            announce();
          });
    }
  }

  /** Only the reservation is saved before the switch, so the old build can still take over. */
  private void migrate(Manifest stored, Manifest drained, LayoutChange change) {
    Migration migration = new Migration(graph, drained, change, clock, effects::checkOwnership);
    manifest.save(
        stored.reserving(graph.name(), change.to()),
        () ->
            perform(
                ledgers -> migration.run(ledgers, memoryBytes),
                () ->
                    run(
                        drained
                            .reserving(graph.name(), change.to())
                            .switchedTo(graph, change, clock))));
  }

  private static Job.Outcome outcomeOf(Manifest stopped) {
    return stopped.status() == Manifest.Status.FINISHED
        ? Job.Outcome.FINISHED
        : Job.Outcome.DRAINED;
  }

  /** A subtask is started only after a write has shown that this coordinator still owns the job. */
  private void restart(SubtaskDown down) {
    manifest.afterWrite(
        () -> {
          if (subtasks != null && subtasks.has(down.of())) {
            subtasks.start(down, manifest.latest());
          }
        });
  }

  private void perform(Consumer<LedgerAccess> task, Runnable then) {
    afterTask = then;
    effects.perform(task);
  }

  private void stopSubtasks() {
    if (subtasks != null) {
      subtasks.stopAll();
      subtasks = null;
    }
    downs.clear();
  }
}
