package dev.apus.internal.node;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.KeyValue;
import dev.apus.Received;
import dev.apus.StatePage;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.internal.actor.HostedJob;
import dev.apus.internal.actor.Hosting;
import dev.apus.internal.actor.JobWatcher;
import dev.apus.internal.concurrent.Futures;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.job.Bulletin;
import dev.apus.internal.job.Failure;
import dev.apus.internal.job.Figures;
import dev.apus.internal.job.Layout;
import dev.apus.internal.log.Logs;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.subtask.Directive;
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
  private final Hosting hosting;
  private final Home.Hold hold;
  private final Logs logs;
  private final HostedJob hosted;
  private final JobWatcher watcher;
  private final StateQueries queries;
  private final CompletableFuture<Layout> accepted = new CompletableFuture<>();
  private final CompletableFuture<Void> recovered = new CompletableFuture<>();
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

  private volatile Figures status = Bulletin.NONE.status();
  private final AtomicBoolean isLeaving = new AtomicBoolean();
  private final AtomicBoolean hasFailed = new AtomicBoolean();
  private final AtomicBoolean hasEnded = new AtomicBoolean();
  private boolean closed;

  RunningJob(
      ActorSystem<?> system,
      Hosting hosting,
      Graph graph,
      boolean isNew,
      Home.Hold hold,
      Executor callbacks,
      Consumer<RunningJob> onClose) {
    this.graph = graph;
    this.callbacks = callbacks;
    this.onClose = onClose;
    this.hosting = hosting;
    this.hold = hold;
    logs = new Logs(graph, isNew, new LogSurroundings(hosting, callbacks), outcome, this::end);
    hosted = hosting.host(logs.connect(graph), logs);
    queries = new StateQueries(system, hosting, graph, callbacks);
    watcher = new JobWatcher(hosting, graph.name(), this::hear);
  }

  /** Waits until the job runs as its pipeline asks, which may take a drain and a rescale. */
  void awaitAcceptance() {
    hold.refusal().thenAccept(this::end);
    Admission.toJob(hosting.roster, graph);
    watcher.start();
    Plan plan = Futures.await(accepted).plan(graph);
    plan.edges()
        .forEach(
            edge -> edge.surprise().ifPresent(text -> LOG.warn("In job '{}', {}", name(), text)));
    logs.relax(false);
    logs.openAll();
  }

  /** Waits until the status has all that the ledgers hold, or the job has ended. */
  void awaitRecovery() {
    Futures.await(recovered);
  }

  /** Its subtasks are stopped first, or they might take what room there is. */
  void runOutOfHeap(OutOfMemoryError full) {
    hosting.interrupt(name());
    end(Failure.of("engine", full).toException());
  }

  void abandon() {
    end(
        new ApusException(
            "The engine's actor system stopped under job '"
                + name()
                + "'. Start the job again in a new engine."));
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
    return wish(Directive.Phase.DRAIN);
  }

  @Override
  public CompletionStage<Outcome> catchUp() {
    return wish(Directive.Phase.CATCH_UP);
  }

  @Override
  public CompletionStage<Outcome> leave() {
    if (!hosting.isShared()) {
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
    return hold.outage().map(status::withOutage).orElse(status);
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
    Futures.despiteInterrupt(logs::flush);
    Futures.endsWithin(queries.completeWatches(), STOP_PATIENCE);
    stop(new ApusException("Job '" + name() + "' is closed. Start it again to query it."));
    CompletableFuture<Void> stopped = hosted.close();
    if (!Futures.endsWithin(stopped, STOP_PATIENCE)) {
      LOG.warn(
          "Interrupting job '{}', which has a subtask that does not return from the application's code",
          name());
      hosting.interrupt(name());
      Futures.endsWithin(stopped, STOP_PATIENCE);
    }
    Futures.despiteInterrupt(logs::close);
    onClose.accept(this);
  }

  private void handOver() {
    // A sink that waits for a subscriber could not stop.
    logs.relax(true);
    if (!new HandOver(hosting, name(), hosted).attempt(outcome::isDone)) {
      drain();
    } else if (outcome.complete(Outcome.HANDED_OVER)) {
      logs.relax(false);
      hosting.roster.vacate(name());
      hold.close();
    }
  }

  /** Giving up, when the job is stuck, is no worse than a crash. */
  private void awaitDrain() {
    Duration patience = hosting.settings.stallTimeout().multipliedBy(2);
    for (Figures before = status; !Futures.endsWithin(outcome, patience); before = status) {
      if (!status.showsWorkSince(before)) {
        LOG.warn(
            "Job '{}' is closed without a drain, since it has not got on for {} s. It continues from its last commits when it is next started.",
            name(),
            patience.toSeconds());
        return;
      }
    }
  }

  private CompletionStage<Outcome> wish(Directive.Phase phase) {
    if (phase == Directive.Phase.DRAIN) {
      logs.relax(true);
    }
    if (!outcome.isDone()) {
      watcher.wish(phase);
    }
    return completion();
  }

  private void hear(Bulletin bulletin) {
    // A coordinator that has just taken over has yet to hear the figures.
    if (bulletin.status().parallelism() > 0
        && (bulletin.isWhole() || !recovered.isDone())
        && (bulletin.outcome().isPresent() || !outcome.isDone())) {
      status = bulletin.status();
    }
    if (!accepted.isDone()) {
      bulletin.layout().ifPresent(layout -> hosting.roster.describe(name(), layout.subtasks()));
      bulletin.layout().ifPresent(accepted::complete);
    }
    bulletin.outcome().ifPresent(outcome::complete);
    if (bulletin.isWhole() && bulletin.layout().isPresent()) {
      recovered.complete(null);
    }
    bulletin.failure().ifPresent(failure -> end(failure.toException()));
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
      hosting.roster.vacate(name());
      watcher.stop();
      hold.close();
    }
    accepted.completeExceptionally(reason);
    outcome.completeExceptionally(reason);
    recovered.complete(null);
    queries.end(reason);
  }
}
