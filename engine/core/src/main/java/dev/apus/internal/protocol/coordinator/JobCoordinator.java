package dev.apus.internal.protocol.coordinator;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.internal.contracts.util.ClockSteps;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.StartPlan;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.protocol.migration.Migration;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.sharding.Address;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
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
  }

  private final Graph graph;
  private final long memoryBytes;
  private final Effects effects;
  private final RestartTracker restarts = new RestartTracker();
  private final Map<Address, SubtaskDown> downs = new LinkedHashMap<>();
  private final Deque<Runnable> afterNextSave = new ArrayDeque<>();
  private final List<Runnable> afterThisSave = new ArrayList<>();
  private Runnable afterTask = () -> {};

  private @Nullable Manifest manifest;
  private @Nullable JobLayout nextLayout;
  private @Nullable SubtaskTracker subtasks;
  private Directive.Phase wanted = Directive.Phase.RUN;
  private Optional<Job.Outcome> outcome = Optional.empty();
  private Optional<FailureReport> failure = Optional.empty();
  private Optional<FailureReport> failureAfterDrain = Optional.empty();
  private boolean accepted;
  private boolean drainIsOver;

  /** Whether subtasks are only started to answer queries, as those of a finished job are. */
  private boolean staysDrained;

  private long serial;
  private long tickAt;
  private long clock;
  private boolean isExpiring;

  /**
   * Makes the coordinator of one run of a job.
   *
   * @param memoryBytes the heap that state may take while it is moved to a new generation
   */
  public JobCoordinator(Graph graph, long memoryBytes, Effects effects) {
    this.graph = graph;
    this.memoryBytes = memoryBytes;
    this.effects = effects;
  }

  /**
   * Takes over, once the manifest's ledger is claimed and read.
   *
   * @param newJobId with {@code cores}, what a job that is not stored yet is given
   * @param isUnderWay whether nodes have seen the job run under an earlier coordinator
   */
  public void begin(
      long claim,
      Optional<Manifest> stored,
      String newJobId,
      int cores,
      boolean isUnderWay,
      long now) {
    clock = now;
    serial = claim << Integer.SIZE;
    StartPlan startPlan;
    try {
      startPlan =
          stored
              .map(old -> StartPlan.of(graph, old, isUnderWay))
              .orElseGet(() -> StartPlan.ofNewJob(graph, newJobId, cores));
    } catch (ApusException refusal) {
      fail(FailureReport.of("coordinator", refusal));
      return;
    }
    nextLayout = startPlan.next().orElse(null);
    staysDrained = isUnderWay && startPlan.current().status() == Manifest.Status.DRAINED;
    if (nextLayout != null && startPlan.current().status() != Manifest.Status.RUNNING) {
      manifest = stored.orElseThrow();
      migrate(startPlan.current());
    } else {
      run(startPlan.current());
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
      boolean wasHeard = subtasks.isHeard();
      subtasks.hear(report);
      if (!wasHeard && subtasks.isHeard()) {
        effects.announce(update());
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
      downs.put(down.of(), down);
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
    if (manifest != null && failure.isEmpty()) {
      afterNextSave.add(then);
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
      tickAt = now + TICK_MILLIS;
      if (subtasks != null) {
        subtasks.directAll();
        subtasks.findQuietPartitions().forEach(quiet -> LOG.warn("{}", quiet.message()));
        expireHistory();
      }
    }
    long next = Math.min(tickAt, restartThoseDown(now));
    if (afterThisSave.isEmpty() && !afterNextSave.isEmpty() && failure.isEmpty()) {
      afterThisSave.addAll(afterNextSave);
      afterNextSave.clear();
      effects.save(requireNonNull(manifest).toBytes());
    }
    return next;
  }

  public void saved() {
    List<Runnable> due = List.copyOf(afterThisSave);
    afterThisSave.clear();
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
      effects.announce(update());
      stopSubtasks();
    }
  }

  public JobUpdate update() {
    Optional<JobLayout> layout =
        Optional.ofNullable(accepted ? manifest : null).map(Manifest::layout);
    JobFigures status =
        subtasks == null
            ? JobFigures.NONE
            : subtasks.figures(layout.map(JobLayout::parallelism).orElse(0), restarts, clock);
    return new JobUpdate(layout, status, subtasks != null && subtasks.isHeard(), outcome, failure);
  }

  /**
   * "Drained" is cleared durably before any subtask may work, and in the very write that switches
   * to a new generation: one whose subtasks have yet to begin must not be shared out again.
   */
  private void run(Manifest stored) {
    boolean isOver = staysDrained || stored.status() == Manifest.Status.FINISHED;
    Manifest current =
        (isOver ? stored : stored.with(Manifest.Status.RUNNING)).retaining(graph, clock);
    if (!current.obsolete().isEmpty()) {
      save(
          current,
          () ->
              perform(
                  ledgers -> current.obsolete().forEach(ledgers::erase),
                  () -> run(current.withoutObsolete())));
      return;
    }
    save(
        current,
        () -> {
          Directive.Phase phase = isOver || nextLayout != null ? Directive.Phase.DRAIN : wanted;
          subtasks =
              new SubtaskTracker(
                  current.layout().plan(graph), phase, () -> ++serial, effects::send);
          drainIsOver = false;
          subtasks.directAll();
          accepted = nextLayout == null;
          effects.announce(update());
        });
  }

  /** With no change of generation ahead, no other task can be under way. */
  private void expireHistory() {
    Manifest current = requireNonNull(manifest);
    if (!accepted || drainIsOver || isExpiring || clock < current.history().nextExpiryAt()) {
      return;
    }
    isExpiring = true;
    Manifest shorter = current.retaining(graph, clock);
    save(
        shorter,
        () ->
            perform(
                ledgers -> shorter.obsolete().forEach(ledgers::erase),
                () -> save(requireNonNull(manifest).withoutObsolete(), () -> isExpiring = false)));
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
    Manifest current = requireNonNull(manifest);
    boolean finished = current.status() == Manifest.Status.FINISHED || drained.hasInputEnded();
    if (finished && failureAfterDrain.isEmpty()) {
      failureAfterDrain =
          drained
              .figures(0, restarts, clock)
              .lackOfUsableInput(graph)
              .map(reason -> FailureReport.of("source", new ApusException(reason)));
    }
    Manifest stopped = current.with(finished ? Manifest.Status.FINISHED : Manifest.Status.DRAINED);
    save(
        stopped,
        () -> {
          if (failureAfterDrain.isPresent()) {
            fail(failureAfterDrain.get());
          } else if (nextLayout == null) {
            outcome = Optional.of(finished ? Job.Outcome.FINISHED : Job.Outcome.DRAINED);
            effects.announce(update());
          } else {
            stopSubtasks();
            migrate(stopped);
          }
        });
  }

  /** Only the reservation is saved before the switch, so the old build can still take over. */
  private void migrate(Manifest drained) {
    JobLayout next = requireNonNull(nextLayout);
    Migration migration =
        new Migration(graph, drained.layout(), next, drained.obsolete(), effects::checkOwnership);
    save(
        requireNonNull(manifest).reserving(graph.name(), next),
        () ->
            perform(
                ledgers -> migration.run(ledgers, memoryBytes),
                () -> {
                  nextLayout = null;
                  run(drained.reserving(graph.name(), next).switchedTo(graph.name(), next, clock));
                }));
  }

  /** A subtask is started only after a write has shown that this coordinator still owns the job. */
  private long restartThoseDown(long now) {
    long next = Long.MAX_VALUE;
    for (SubtaskDown down : List.copyOf(downs.values())) {
      OptionalLong dueAt =
          restarts.dueAt(down, requireNonNull(subtasks).workDoneBy(down.of()), now);
      if (dueAt.isEmpty()) {
        fail(down.failure().orElseThrow());
        return Long.MAX_VALUE;
      }
      if (dueAt.getAsLong() > now) {
        next = Math.min(next, dueAt.getAsLong());
        continue;
      }
      downs.remove(down.of());
      afterNextSave.add(
          () -> {
            if (subtasks != null && subtasks.has(down.of())) {
              subtasks.start(down, requireNonNull(manifest));
            }
          });
    }
    return next;
  }

  private void save(Manifest changed, Runnable then) {
    manifest = changed;
    afterNextSave.add(then);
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
