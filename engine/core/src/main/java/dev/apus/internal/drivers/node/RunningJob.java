package dev.apus.internal.drivers.node;

import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.KeyValue;
import dev.apus.Received;
import dev.apus.StatePage;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.internal.drivers.actor.HostedJob;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.backup.JobBackups;
import dev.apus.internal.drivers.cluster.Admission;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.drivers.journal.LogTails;
import dev.apus.internal.drivers.lock.JobLocks;
import dev.apus.internal.drivers.log.NodeLogs;
import dev.apus.internal.drivers.query.StateQueries;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.coordinator.JobFigures;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.coordinator.NodeView;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.ownership.EditDraft;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.state.KeyedSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** See {@link Job}. */
final class RunningJob implements Job {
  private static final Logger LOG = LoggerFactory.getLogger(RunningJob.class);

  /** A program that shows failures and notices itself can silence this one alone. */
  private static final Logger JOB_LOG = LoggerFactory.getLogger(Job.class);

  private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

  private final JobStart start;
  private final Graph graph;
  private final Executor callbacks;
  private final Consumer<RunningJob> onClose;
  private final NodeContext nodeContext;
  private final JobLocks.Lock lock;
  private final NodeLogs logs;
  private final HostedJob hosted;
  private final JobControl control;
  private final JobBackups backups;

  private final StateQueries queries;
  private final CompletableFuture<JobLayout> accepted = new CompletableFuture<>();
  private final CompletableFuture<Void> inCharge = new CompletableFuture<>();
  private final CompletableFuture<Void> recovered = new CompletableFuture<>();
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  private volatile JobFigures status = JobUpdate.NONE.status();
  private final AtomicBoolean isLeaving = new AtomicBoolean();
  private final AtomicBoolean hasFailed = new AtomicBoolean();
  private final AtomicBoolean hasEnded = new AtomicBoolean();
  private boolean closed;

  RunningJob(
      ActorSystem<?> system,
      NodeContext nodeContext,
      JobStart start,
      JobLocks.Lock lock,
      Executor callbacks,
      Consumer<RunningJob> onClose) {
    this.start = start;
    graph = start.graph();
    this.callbacks = callbacks;
    this.onClose = onClose;
    this.nodeContext = nodeContext;
    this.lock = lock;
    LogTails tails = new LogTails(nodeContext.journal);
    logs =
        new NodeLogs(
            nodeContext,
            tails,
            graph,
            start.build(),
            callbacks,
            outcome,
            this::end,
            this::noteHeld);
    hosted =
        nodeContext.host(
            logs.connect(graph),
            start.build(),
            LogSpec.allOf(graph).values(),
            start.stored().isEmpty(),
            tails);
    queries = new StateQueries(system, nodeContext, graph, callbacks);
    backups =
        new JobBackups(
            nodeContext.journal,
            hosted.local,
            nodeContext.settings.backups(),
            nodeContext.backupTurns,
            start.stored().map(stored -> stored.restores().times()).orElse(List.of()));
    control = new JobControl(nodeContext, hosted.local, this::hear);
  }

  /**
   * Waits until the job runs as its pipeline asks, which may take a drain and a rescale, or until
   * it is known that another build runs it.
   */
  void awaitAcceptance() {
    lock.refusal().thenAccept(this::end);
    Admission.toJob(nodeContext.membership, name(), start.build(), start.deployment());
    control.start();
    JobLayout layout = Futures.await(accepted);
    logs.liftBacklogs(false);
    logs.open(log -> layout.step(log).isPresent());
    backups.start(this::generationToBackUp);
  }

  boolean isInCharge() {
    return control.isInCharge();
  }

  /** Does something when this build has its own generation: now, or after an upgrade. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback reports its own failure.
  void onceInCharge(Runnable action) {
    if (inCharge.isDone()) {
      beginToRun(action);
      return;
    }
    notices().forEach(notice -> JOB_LOG.warn("Job '{}': {}", name(), notice));
    inCharge
        .thenRunAsync(() -> beginToRun(action), callbacks)
        .exceptionally(
            failure -> {
              LOG.warn(
                  "Job '{}' has not tidied up after its upgrade. {}", name(), failure.getMessage());
              return null;
            });
  }

  /** Waits until the status has all that the ledgers hold, or the job has ended. */
  void awaitRecovery() {
    Futures.await(recovered);
  }

  /**
   * Its subtasks are stopped first, or they might take what room there is. Whatever then fails for
   * want of room, those who wait for the job are told.
   */
  void runOutOfHeap(OutOfMemoryError full) {
    nodeContext.interrupt(name());
    ApusException reason = FailureReport.of("engine", full).toException();
    try {
      end(reason);
    } finally {
      completeWith(reason);
    }
  }

  void abandon() {
    ApusException reason =
        new ApusException(
            "The engine's actor system stopped under job '"
                + name()
                + "'. Start the job again in a new engine.");
    end(reason);
    logs.abandon(reason);
  }

  @Override
  public String name() {
    return graph.name();
  }

  @Override
  public CompletionStage<Outcome> completion() {
    return Futures.handOver(outcome, callbacks);
  }

  @Override
  public Outcome await() {
    return Futures.await(outcome);
  }

  @Override
  public CompletionStage<Outcome> drain() {
    return want(Directive.Phase.DRAIN);
  }

  @Override
  public CompletionStage<Outcome> catchUp() {
    return want(Directive.Phase.CATCH_UP);
  }

  @Override
  public CompletionStage<Outcome> leave() {
    if (!nodeContext.isShared()) {
      return drain();
    }
    if (!outcome.isDone() && isLeaving.compareAndSet(false, true)) {
      callbacks.execute(this::handOver);
    }
    return completion();
  }

  @Override
  public CompletionStage<Void> rescale(int parallelism) {
    return Futures.handOver(control.rescale(parallelism), callbacks);
  }

  @Override
  public CompletionStage<Void> upgrade() {
    return Futures.handOver(control.upgrade(start.build()), callbacks);
  }

  @Override
  public CompletionStage<Backup> backUp(Path folder) {
    return Futures.handOver(backups.backUp(folder), callbacks);
  }

  @Override
  public <R> CompletionStage<Void> set(String step, KeyedSpec<?, R> state, Object key, R value) {
    EditDraft edit = EditDraft.setting(graph.stepNamed(step), state, key, value);
    return Futures.handOver(control.edit(edit), callbacks);
  }

  @Override
  public CompletionStage<Void> delete(String step, KeyedSpec<?, ?> state, Object key) {
    EditDraft edit = EditDraft.deleting(graph.stepNamed(step), state, key);
    return Futures.handOver(control.edit(edit), callbacks);
  }

  @Override
  public <R> CompletionStage<Optional<R>> query(String step, KeyedSpec<?, R> state, Object key) {
    return queries.query(step, state, key);
  }

  @Override
  public CompletionStage<List<StoredState.Row>> inspect(String key) {
    return queries.lookUp(key);
  }

  @Override
  public <K, R> Stream<KeyValue<K, R>> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    return queries.scan(step, state, keys);
  }

  @Override
  public <K, R> CompletionStage<StatePage<K, R>> scanPage(
      String step, KeyedSpec<?, R> state, Codec<K> keys, int limit, @Nullable String token) {
    return queries.scanPage(step, state, keys, limit, token);
  }

  @Override
  public <R> Flow.Publisher<Optional<R>> watch(String step, KeyedSpec<?, R> state, Object key) {
    return queries.watch(step, state, key);
  }

  @Override
  public <T> Inbox<T> inbox(String name, Codec<T> codec) {
    return logs.inbox(name, codec, () -> control.prepareSend(name));
  }

  @Override
  public <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec) {
    return logs.subscription(name, codec);
  }

  @Override
  public JobStatus status() {
    return status.seenFrom(
        new NodeView(lock.outage(), builds().nodeList(), notices(), backups.newest()));
  }

  /** A thread that was interrupted in {@link #await} comes here next, and must still drain. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (accepted.isDone()) {
      leave();
      awaitDrain();
    }
    Futures.despiteInterrupt(backups::close);
    Futures.despiteInterrupt(logs::finish);
    Futures.endsWithin(queries.completeWatches(), STOP_PATIENCE);
    stop(new ApusException("Job '" + name() + "' is closed. Start it again to query it."));
    CompletableFuture<Void> stopped = hosted.close();
    if (!Futures.endsWithin(stopped, STOP_PATIENCE)) {
      LOG.warn(
          "Interrupting job '{}', which has a subtask that does not return from the application's code",
          name());
      nodeContext.interrupt(name());
      Futures.endsWithin(stopped, STOP_PATIENCE);
    }
    Futures.despiteInterrupt(logs::close);
    onClose.accept(this);
  }

  private void beginToRun(Runnable action) {
    control
        .latest()
        .layout()
        .orElseThrow()
        .plan(graph)
        .edges()
        .forEach(
            edge -> edge.surprise().ifPresent(text -> LOG.warn("In job '{}', {}", name(), text)));
    logs.open(log -> true);
    action.run();
  }

  private void noteHeld(String inbox) {
    control.noteHeld(inbox);
  }

  private BuildNotices builds() {
    return new BuildNotices(start.build(), control.latest(), hosted.local.nodes());
  }

  private List<String> notices() {
    return outcome.isDone()
        ? List.of()
        : Stream.concat(builds().notice(logs.held()).stream(), backups.failure().stream()).toList();
  }

  /** The oldest of the job's hosts backs it up. */
  private OptionalInt generationToBackUp() {
    JobUpdate update = control.latest();
    boolean isTurn =
        !outcome.isDone()
            && update.deployment().isSettledOn(start.build())
            && hosted.local.nodes().hosts().nodes().indexOf(nodeContext.membership.self().address())
                == 0;
    return isTurn
        ? OptionalInt.of(update.layout().orElseThrow().generation())
        : OptionalInt.empty();
  }

  private void handOver() {
    // A sink that waits for a subscriber could not stop.
    logs.liftBacklogs(true);
    if (!new HandOver(nodeContext, hosted, control).attempt(outcome::isDone)) {
      drain();
    } else if (outcome.complete(Outcome.HANDED_OVER)) {
      logs.liftBacklogs(false);
      nodeContext.membership.deregister(name());
      lock.close();
    }
  }

  /** Giving up, when the job is stuck, is no worse than a crash. */
  private void awaitDrain() {
    Duration patience = nodeContext.settings.stallTimeout().multipliedBy(2);
    for (JobFigures before = status; !Futures.endsWithin(outcome, patience); before = status) {
      if (!status.showsWorkSince(before)) {
        LOG.warn(
            "Job '{}' is closed without a drain, since it has not got on for {} s. It continues from its last commits when it is next started.",
            name(),
            patience.toSeconds());
        return;
      }
    }
  }

  private CompletionStage<Outcome> want(Directive.Phase phase) {
    if (phase == Directive.Phase.DRAIN) {
      logs.liftBacklogs(true);
    }
    if (!outcome.isDone()) {
      control.want(phase);
    }
    return completion();
  }

  private void hear(JobUpdate update) {
    // A coordinator that has just taken over has yet to hear the figures.
    if (update.status().parallelism() > 0
        && (update.isWhole() || !recovered.isDone())
        && (update.outcome().isPresent() || !outcome.isDone())) {
      status = update.status();
    }
    update.layout().ifPresent(layout -> follow(layout, update.deployment()));
    update.outcome().ifPresent(outcome::complete);
    if (update.outcome().isPresent() && update.isVacant()) {
      queries.end(
          new ApusException(
              "Job '%s' has stopped, and no node is left of the build that ran it. Start it again to query it."
                  .formatted(name())));
    }
    if (update.isWhole() && update.layout().isPresent()) {
      recovered.complete(null);
    }
    update.failureOf(start.build()).ifPresent(failure -> end(failure.toException()));
  }

  private void follow(JobLayout layout, Deployment deployment) {
    queries.follow(layout, deployment);
    logs.follow(layout, deployment);
    if (deployment.isSettledOn(start.build())) {
      inCharge.complete(null);
    }
    accepted.complete(layout);
  }

  /** Gives the job up on this node, because it has failed. A refusal is thrown by the start. */
  void end(ApusException reason) {
    try {
      if (accepted.isDone() && !outcome.isDone() && hasFailed.compareAndSet(false, true)) {
        JOB_LOG.error("Job '{}' has failed. {}", name(), reason.getMessage(), reason.getCause());
      }
    } finally {
      stop(reason);
    }
  }

  private void stop(ApusException reason) {
    if (hasEnded.compareAndSet(false, true)) {
      if (!outcome.isDone()) {
        status = status.endedBy(String.valueOf(reason.getMessage()), Instant.now());
      }
      nodeContext.membership.deregister(name());
      control.close(reason);
      lock.close();
    }
    completeWith(reason);
    queries.end(reason);
  }

  private void completeWith(ApusException reason) {
    accepted.completeExceptionally(reason);
    outcome.completeExceptionally(reason);
    recovered.complete(null);
  }
}
