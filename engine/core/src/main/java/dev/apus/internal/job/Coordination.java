package dev.apus.internal.job;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.subtask.Directive;
import dev.apus.internal.subtask.Report;
import dev.apus.internal.time.ClockSteps;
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
public final class Coordination {
  private static final Logger LOG = LoggerFactory.getLogger(Coordination.class);
  private static final long TICK_MILLIS = 1000;

  /** The world as the coordinator sees it. */
  public interface Effects {
    /** Appends the manifest, and calls {@link #saved} when it is durable. One is in flight. */
    void save(byte[] manifest);

    /** The order may be lost, repeated or overtaken. */
    void send(Order order);

    /** Does slow work elsewhere, and calls {@link #choreDone} or {@link #fail}. One at a time. */
    void perform(Consumer<Ledgers> chore);

    void announce(Bulletin bulletin);
  }

  private final Graph graph;
  private final long memoryBytes;
  private final Effects effects;
  private final Restarts restarts = new Restarts();
  private final Map<Address, Absence> absent = new LinkedHashMap<>();
  private final Deque<Runnable> afterNextSave = new ArrayDeque<>();
  private final List<Runnable> afterThisSave = new ArrayList<>();
  private Runnable afterChore = () -> {};

  private @Nullable Manifest manifest;
  private @Nullable Layout nextLayout;
  private @Nullable Crew crew;
  private Directive.Phase wish = Directive.Phase.RUN;
  private Optional<Job.Outcome> outcome = Optional.empty();
  private Optional<Failure> failure = Optional.empty();
  private Optional<Failure> failureAfterDrain = Optional.empty();
  private boolean accepted;
  private boolean drainIsOver;

  /** Whether subtasks are only started to answer queries, as those of a finished job are. */
  private boolean staysDrained;

  private long serial;
  private long tickAt;
  private long clock;
  private boolean isExpiring;

  /**
   * Makes the coordination of one run of a job.
   *
   * @param memoryBytes the heap that state may take while it is moved to a new generation
   */
  public Coordination(Graph graph, long memoryBytes, Effects effects) {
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
    Succession succession;
    try {
      succession =
          stored
              .map(old -> Succession.of(graph, old, isUnderWay))
              .orElseGet(() -> Succession.ofNewJob(graph, newJobId, cores));
    } catch (ApusException refusal) {
      fail(Failure.of("coordinator", refusal));
      return;
    }
    nextLayout = succession.next().orElse(null);
    staysDrained = isUnderWay && succession.current().status() == Manifest.Status.DRAINED;
    if (nextLayout != null && succession.current().status() != Manifest.Status.RUNNING) {
      manifest = stored.orElseThrow();
      migrate(succession.current());
    } else {
      run(succession.current());
    }
  }

  public void wish(Directive.Phase phase) {
    wish = phase.compareTo(wish) > 0 ? phase : wish;
    if (crew != null) {
      crew.enter(wish);
    }
  }

  public void hear(Report report) {
    if (crew != null && crew.has(report.from())) {
      if (report.getsOn()) {
        restarts.gotOn(report.from());
      }
      report.reader().refusal().ifPresent(this::failOnceDrained);
      boolean wasHeard = crew.isHeard();
      crew.hear(report);
      if (!wasHeard && crew.isHeard()) {
        effects.announce(bulletin());
      }
      if (crew.isDrained() && !drainIsOver) {
        endDrain(crew);
      }
    }
  }

  /** Notes that a subtask is waiting in a call for another system. */
  public void hearOfOutage(Address subtask, String reason) {
    if (crew != null && crew.has(subtask)) {
      restarts.waits(subtask, reason, clock);
      crew.hearFrom(subtask);
    }
  }

  /** Notes that a subtask has replaced its sink's writer, which counts as a restart. */
  public void hearOfRecovery(Address subtask, String reason) {
    if (crew != null && crew.has(subtask)) {
      restarts.recovered(subtask, reason, clock);
    }
  }

  public void hear(Absence absence) {
    if (crew != null && crew.has(absence.of())) {
      absent.put(absence.of(), absence);
      crew.hear(absence);
    }
  }

  public void hearStall(Address subtask, String message) {
    if (crew != null && crew.has(subtask)) {
      crew.hearStall(subtask, message);
    }
  }

  /** Acts once a write has shown that this coordinator owns the job, unless it has yet to begin. */
  public void vouch(Runnable then) {
    if (manifest != null && failure.isEmpty()) {
      afterNextSave.add(then);
    }
  }

  /** Looks for a subtask whose shard has moved, without waiting for the next tick. */
  public void recall(Address subtask) {
    if (crew != null && crew.has(subtask)) {
      crew.direct(subtask);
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
      if (crew != null) {
        crew.directAll();
        crew.findQuietPartitions().forEach(quiet -> LOG.warn("{}", quiet.message()));
        expireHistory();
      }
    }
    long next = Math.min(tickAt, restartAbsent(now));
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

  public void choreDone() {
    if (failure.isEmpty()) {
      afterChore.run();
    }
  }

  public void fail(Failure cause) {
    if (failure.isEmpty()) {
      failure = Optional.of(cause);
      effects.announce(bulletin());
      dismissCrew();
    }
  }

  public Bulletin bulletin() {
    Optional<Layout> layout = Optional.ofNullable(accepted ? manifest : null).map(Manifest::layout);
    Figures status =
        crew == null
            ? Figures.NONE
            : crew.figures(layout.map(Layout::parallelism).orElse(0), restarts, clock);
    return new Bulletin(layout, status, crew != null && crew.isHeard(), outcome, failure);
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
          Directive.Phase phase = isOver || nextLayout != null ? Directive.Phase.DRAIN : wish;
          crew = new Crew(current.layout().plan(graph), phase, () -> ++serial, effects::send);
          drainIsOver = false;
          crew.directAll();
          accepted = nextLayout == null;
          effects.announce(bulletin());
        });
  }

  /** With no change of generation ahead, no other chore can be under way. */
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
      failureAfterDrain = Optional.of(Failure.of("source", new ApusException(reason)));
      wish(Directive.Phase.DRAIN);
    }
  }

  private void endDrain(Crew drained) {
    drainIsOver = true;
    Manifest current = requireNonNull(manifest);
    boolean finished = current.status() == Manifest.Status.FINISHED || drained.hasInputEnded();
    if (finished && failureAfterDrain.isEmpty()) {
      failureAfterDrain =
          drained
              .figures(0, restarts, clock)
              .lackOfUsableInput(graph)
              .map(reason -> Failure.of("source", new ApusException(reason)));
    }
    Manifest stopped = current.with(finished ? Manifest.Status.FINISHED : Manifest.Status.DRAINED);
    save(
        stopped,
        () -> {
          if (failureAfterDrain.isPresent()) {
            fail(failureAfterDrain.get());
          } else if (nextLayout == null) {
            outcome = Optional.of(finished ? Job.Outcome.FINISHED : Job.Outcome.DRAINED);
            effects.announce(bulletin());
          } else {
            dismissCrew();
            migrate(stopped);
          }
        });
  }

  /** Only the reservation is saved before the switch, so the old build can still take over. */
  private void migrate(Manifest drained) {
    Layout next = requireNonNull(nextLayout);
    Migration migration = new Migration(graph, drained.layout(), next, drained.obsolete());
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
  private long restartAbsent(long now) {
    long next = Long.MAX_VALUE;
    for (Absence absence : List.copyOf(absent.values())) {
      OptionalLong dueAt =
          restarts.dueAt(absence, requireNonNull(crew).workDoneBy(absence.of()), now);
      if (dueAt.isEmpty()) {
        fail(absence.failure().orElseThrow());
        return Long.MAX_VALUE;
      }
      if (dueAt.getAsLong() > now) {
        next = Math.min(next, dueAt.getAsLong());
        continue;
      }
      absent.remove(absence.of());
      afterNextSave.add(
          () -> {
            if (crew != null && crew.has(absence.of())) {
              crew.start(absence, requireNonNull(manifest));
            }
          });
    }
    return next;
  }

  private void save(Manifest changed, Runnable then) {
    manifest = changed;
    afterNextSave.add(then);
  }

  private void perform(Consumer<Ledgers> chore, Runnable then) {
    afterChore = then;
    effects.perform(chore);
  }

  private void dismissCrew() {
    if (crew != null) {
      crew.stopAll();
      crew = null;
    }
    absent.clear();
  }
}
