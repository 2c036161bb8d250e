package dev.apus.internal.sql.operator;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Timer;
import dev.apus.function.Timers;
import dev.apus.function.Wiring;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.sql.function.EvaluationException;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds up a query's errors, which come and go with the rows that cause them. One that is still
 * there at the end of the input fails the job.
 */
public final class StandingErrors {
  /** The key of all errors. */
  public static final String KEY = "";

  /** An error for so long is no longer put down to changes that are under way. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(StandingErrors.class);

  /** The first error, and since when there has always been one. */
  record StandingError(String problem, long since, boolean isOverdue) {}

  private static final ValueSpec<StandingError> FIRST = States.value("first", StandingError.class);

  private final String query;
  private final KeyedContext<String> context;
  private final MapState<String, Long> weights;
  private final ValueState<StandingError> first;
  private final Timers timers;

  private StandingErrors(String query, KeyedContext<String> context) {
    this.query = query;
    this.context = context;
    weights = context.register(States.map("weights", Codec.STRING, Codec.LONG));
    first = context.register(FIRST);
    timers = context.timers();
  }

  public static void setUp(String query, Wiring<String> step) {
    StandingErrors errors = new StandingErrors(query, step);
    ((AbstractWiring) (Object) step).onRun(errors::take);
    step.onTimer(errors::fire);
  }

  /** Fails if an error is there although the job has ended, or has been there for long. */
  public static CompletionStage<?> check(String query, String step, Job job) {
    boolean hasEnded = job.completion().toCompletableFuture().isDone();
    return job.query(step, FIRST, KEY)
        .thenAccept(
            standing -> {
              if (standing.isPresent() && (hasEnded || standing.get().isOverdue)) {
                throw EvaluationException.failureOf(query, standing.get().problem);
              }
            });
  }

  private void take(KeyRun run) {
    for (int i = 0; i < run.size(); i++) {
      KeyValue<String, Long> error = Unchecked.cast(run.get(i));
      long weight = error.value() + weights.get(error.key()).orElse(0L);
      if (weight == 0) {
        weights.remove(error.key());
      } else {
        weights.put(error.key(), weight);
      }
    }
    Optional<StandingError> before = first.get();
    Optional<String> problem = firstProblem();
    if (problem.isEmpty()) {
      before.ifPresent(gone -> timers.cancel(TimeDomain.PROCESSING_TIME, dueAt(gone)));
      timers.cancel(TimeDomain.EVENT_TIME, Timers.END_OF_INPUT);
      first.clear();
    } else if (before.isPresent()) {
      first.set(new StandingError(problem.get(), before.get().since, before.get().isOverdue));
    } else {
      StandingError error = new StandingError(problem.get(), context.now(), false);
      first.set(error);
      timers.set(TimeDomain.PROCESSING_TIME, dueAt(error));
      timers.set(TimeDomain.EVENT_TIME, Timers.END_OF_INPUT);
    }
  }

  private Optional<String> firstProblem() {
    Optional<Map.Entry<String, Long>> entry = weights.ceiling("");
    return entry.isEmpty() || entry.get().getValue() > 0
        ? entry.map(Map.Entry::getKey)
        : weights.entries().stream()
            .filter(each -> each.getValue() > 0)
            .map(Map.Entry::getKey)
            .findFirst();
  }

  private void fire(Timer timer) {
    StandingError error = first.get().orElseThrow();
    ApusException failure = EvaluationException.failureOf(query, error.problem);
    if (timer.domain() == TimeDomain.EVENT_TIME) {
      throw failure;
    }
    LOG.error("{} Until then, the query's result is incomplete.", failure.getMessage());
    first.set(new StandingError(error.problem, error.since, /* isOverdue= */ true));
  }

  private static long dueAt(StandingError error) {
    return error.since + PATIENCE.toMillis();
  }
}
