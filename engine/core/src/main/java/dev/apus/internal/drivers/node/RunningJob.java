package dev.apus.internal.drivers.node;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.KeyValue;
import dev.apus.Received;
import dev.apus.StatePage;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.internal.drivers.actor.EntityConnection;
import dev.apus.internal.drivers.actor.HostedJob;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.cluster.Admission;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.drivers.journal.LogTails;
import dev.apus.internal.drivers.lock.JobLocks;
import dev.apus.internal.drivers.log.NodeLogs;
import dev.apus.internal.drivers.query.StateQueries;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.protocol.coordinator.JobFigures;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.JobWatcher;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.sharding.EntityId;
import dev.apus.state.KeyedSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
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

  /** A program that shows failures itself can silence this one alone. */
  private static final Logger FAILURES = LoggerFactory.getLogger(Job.class);

  private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

  private final Graph graph;
  private final Executor callbacks;
  private final Consumer<RunningJob> onClose;
  private final NodeContext nodeContext;
  private final JobLocks.Lock lock;
  private final NodeLogs logs;
  private final HostedJob hosted;
  private final EntityConnection coordinator;

  /** Guarded by itself. */
  private final JobWatcher watcher;

  private final StateQueries queries;
  private final CompletableFuture<JobLayout> accepted = new CompletableFuture<>();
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
      Graph graph,
      boolean isNew,
      JobLocks.Lock lock,
      Executor callbacks,
      Consumer<RunningJob> onClose) {
    this.graph = graph;
    this.callbacks = callbacks;
    this.onClose = onClose;
    this.nodeContext = nodeContext;
    this.lock = lock;
    LogTails tails = new LogTails(nodeContext.journal);
    logs = new NodeLogs(nodeContext, tails, graph, callbacks, outcome, this::end);
    hosted = nodeContext.host(logs.connect(graph), isNew, tails);
    queries = new StateQueries(system, nodeContext, graph, callbacks);
    coordinator =
        new EntityConnection(nodeContext, EntityId.ofCoordinator(graph.name()), this::receive);
    watcher = new JobWatcher(coordinator);
  }

  /** Waits until the job runs as its pipeline asks, which may take a drain and a rescale. */
  void awaitAcceptance() {
    lock.refusal().thenAccept(this::end);
    Admission.toJob(nodeContext.membership, graph);
    coordinator.repeat(JobWatcher.TICK, () -> withWatcher(JobWatcher::ping));
    Plan plan = Futures.await(accepted).plan(graph);
    plan.edges()
        .forEach(
            edge -> edge.surprise().ifPresent(text -> LOG.warn("In job '{}', {}", name(), text)));
    logs.liftBacklogs(false);
    logs.openAll();
  }

  /** Waits until the status has all that the ledgers hold, or the job has ended. */
  void awaitRecovery() {
    Futures.await(recovered);
  }

  /** Its subtasks are stopped first, or they might take what room there is. */
  void runOutOfHeap(OutOfMemoryError full) {
    nodeContext.interrupt(name());
    end(FailureReport.of("engine", full).toException());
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
  public <R> CompletionStage<Optional<R>> query(String step, KeyedSpec<?, R> state, Object key) {
    return queries.query(Futures.await(accepted), step, state, key);
  }

  @Override
  public CompletionStage<List<StoredState.Row>> inspect(String key) {
    return queries.lookUp(Futures.await(accepted), key);
  }

  @Override
  public <K, R> Stream<KeyValue<K, R>> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    return queries.scan(Futures.await(accepted), step, state, keys);
  }

  @Override
  public <K, R> CompletionStage<StatePage<K, R>> scanPage(
      String step, KeyedSpec<?, R> state, Codec<K> keys, int limit, @Nullable String token) {
    return queries.scanPage(Futures.await(accepted), step, state, keys, limit, token);
  }

  @Override
  public <R> Flow.Publisher<Optional<R>> watch(String step, KeyedSpec<?, R> state, Object key) {
    return queries.watch(Futures.await(accepted), step, state, key);
  }

  @Override
  public <T> Inbox<T> inbox(String name, Codec<T> codec) {
    return logs.inbox(name, codec);
  }

  @Override
  public <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec) {
    return logs.subscription(name, codec);
  }

  @Override
  public JobStatus status() {
    return lock.outage().map(status::withOutage).orElse(status);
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

  private void handOver() {
    // A sink that waits for a subscriber could not stop.
    logs.liftBacklogs(true);
    if (!new HandOver(nodeContext, name(), hosted).attempt(outcome::isDone)) {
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
      withWatcher(own -> own.want(phase));
    }
    return completion();
  }

  private void withWatcher(Consumer<JobWatcher> action) {
    synchronized (watcher) {
      action.accept(watcher);
    }
  }

  /** Only the connection's actor calls this, and it shares nothing with the other inputs. */
  private void receive(ControlMessage message) {
    watcher.receive(message).ifPresent(this::hear);
  }

  private void hear(JobUpdate update) {
    // A coordinator that has just taken over has yet to hear the figures.
    if (update.status().parallelism() > 0
        && (update.isWhole() || !recovered.isDone())
        && (update.outcome().isPresent() || !outcome.isDone())) {
      status = update.status();
    }
    if (!accepted.isDone()) {
      update
          .layout()
          .ifPresent(layout -> nodeContext.membership.describe(name(), layout.subtasks()));
      update.layout().ifPresent(accepted::complete);
    }
    update.outcome().ifPresent(outcome::complete);
    if (update.isWhole() && update.layout().isPresent()) {
      recovered.complete(null);
    }
    update.failure().ifPresent(failure -> end(failure.toException()));
  }

  /** Gives the job up on this node, because it has failed. A refusal is thrown by the start. */
  void end(ApusException reason) {
    if (accepted.isDone() && !outcome.isDone() && hasFailed.compareAndSet(false, true)) {
      FAILURES.error("Job '{}' has failed. {}", name(), reason.getMessage(), reason.getCause());
    }
    stop(reason);
  }

  private void stop(ApusException reason) {
    if (hasEnded.compareAndSet(false, true)) {
      if (!outcome.isDone()) {
        status = status.endedBy(String.valueOf(reason.getMessage()), Instant.now());
      }
      nodeContext.membership.deregister(name());
      coordinator.close();
      lock.close();
    }
    accepted.completeExceptionally(reason);
    outcome.completeExceptionally(reason);
    recovered.complete(null);
    queries.end(reason);
  }
}
