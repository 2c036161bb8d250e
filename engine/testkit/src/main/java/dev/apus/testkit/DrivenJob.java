package dev.apus.testkit;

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
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.drivers.query.QueryLine;
import dev.apus.internal.drivers.query.StateQueries;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.coordinator.JobFigures;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.ownership.EditDraft;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.KeyedSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** See {@link PipelineDriver#job}. Queries, edits and logs go through the engine's own code. */
final class DrivenJob implements Job {
  private final TestRun run;
  private final Turns turns;
  private final Simulation simulation;
  private final Graph graph;
  private final StateQueries queries;
  private final DrivenLogs logs;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private JobFigures figures = JobUpdate.NONE.status();

  /** It is made during a turn. */
  DrivenJob(TestRun run) {
    this.run = run;
    turns = run.turns;
    simulation = run.simulation;
    graph = run.tested.graph;
    queries = new StateQueries(new Line(), graph, turns);
    logs = new DrivenLogs(run);
    run.onChange(this::follow);
    follow();
  }

  @Override
  public String name() {
    return graph.name();
  }

  @Override
  public CompletionStage<Outcome> completion() {
    return Futures.handOver(outcome, turns);
  }

  @Override
  public Outcome await() {
    return Futures.await(outcome);
  }

  @Override
  public CompletionStage<Outcome> drain() {
    turns.run(
        () -> {
          if (!outcome.isDone()) {
            run.despiteFailure(() -> run.feed(() -> run.simulate(simulation::drain)));
          }
        });
    return completion();
  }

  /** The job has always read all that is there. */
  @Override
  public CompletionStage<Outcome> catchUp() {
    return drain();
  }

  @Override
  public CompletionStage<Outcome> leave() {
    return drain();
  }

  @Override
  public CompletionStage<Void> rescale(int parallelism) {
    return unsupported("be rescaled", "Use TestSettings.withParallelism, or Engine.embedded");
  }

  @Override
  public CompletionStage<Void> upgrade() {
    return unsupported("be upgraded, as it has one build", "Test that on a cluster");
  }

  @Override
  public CompletionStage<Backup> backUp(Path folder) {
    return unsupported("be backed up, as it has no disk", "Test that with Engine.embedded");
  }

  @Override
  public <R> CompletionStage<Void> set(String step, KeyedSpec<?, R> state, Object key, R value) {
    return edit(EditDraft.setting(graph.stepNamed(step), state, key, value));
  }

  @Override
  public CompletionStage<Void> delete(String step, KeyedSpec<?, ?> state, Object key) {
    return edit(EditDraft.deleting(graph.stepNamed(step), state, key));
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
  public <R> Flow.Publisher<Optional<R>> watch(String step, KeyedSpec<?, R> state, Object key) {
    return queries.watch(step, state, key);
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
  public <T> Inbox<T> inbox(String name, Codec<T> codec) {
    return logs.inbox(name, codec);
  }

  @Override
  public <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec) {
    return logs.subscription(name, codec);
  }

  @Override
  public JobStatus status() {
    return turns.get(() -> figures);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Both are over when they return.
  public void close() {
    try {
      drain();
      queries.completeWatches();
    } finally {
      turns.run(this::stop);
    }
  }

  private void stop() {
    if (!run.isClosed()) {
      outcome.completeExceptionally(logs.closed());
      queries.end(logs.closed());
      logs.wakeSubscribers();
      run.close();
    }
  }

  private CompletionStage<Void> edit(EditDraft edit) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    turns.run(
        () -> {
          if (logs.refusal().isEmpty()) {
            run.despiteFailure(() -> run.feed(() -> run.simulate(() -> ask(edit, done))));
          }
          logs.refusal().ifPresent(done::completeExceptionally);
        });
    return done;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback passes the outcome on.
  private void ask(EditDraft edit, CompletableFuture<Void> done) {
    simulation
        .ask(watcher -> watcher.edit(edit, simulation.now()))
        .whenComplete(
            (unused, failure) -> {
              if (failure == null) {
                done.complete(null);
              } else {
                done.completeExceptionally(failure);
              }
            });
  }

  /** Takes in what has become of the job. */
  private void follow() {
    JobUpdate update = simulation.update();
    queries.follow(update.layout().orElseThrow(), update.deployment());
    if (!outcome.isDone()) {
      figures = update.status();
    }
    run.failure()
        .ifPresentOrElse(
            this::fail,
            () -> {
              update.outcome().ifPresent(outcome::complete);
              // The watches died with the subtasks that were crashed.
              queries.askAgain();
            });
    logs.wakeSubscribers();
  }

  private void fail(ApusException failure) {
    if (outcome.completeExceptionally(failure)) {
      Instant now = Instant.ofEpochMilli(simulation.now());
      figures = figures.endedBy(String.valueOf(failure.getMessage()), now);
    }
    queries.end(failure);
  }

  private <T> CompletionStage<T> unsupported(String what, String fix) {
    return CompletableFuture.failedFuture(
        new ApusException(
            "Job '%s' runs in the testkit, where it cannot %s. %s.".formatted(name(), what, fix)));
  }

  /** Has each query answered at once, but for a watch that waits for a change. */
  private final class Line implements QueryLine {
    @Override
    public void ask(Address subtask, String state, long id, StateQuery query) {
      turns.run(
          () -> {
            run.checkOutsideSteps();
            if (logs.refusal().isEmpty()) {
              simulation.post(subtask.computation(), subtask.subtask(), query);
              run.despiteFailure(run::settle);
              run.failure().ifPresent(DrivenJob.this::fail);
            }
            logs.refusal().ifPresent(query.answer()::completeExceptionally);
          });
    }

    @Override
    public void after(Duration delay, Runnable repeat) {}

    @Override
    public void stop() {}
  }
}
