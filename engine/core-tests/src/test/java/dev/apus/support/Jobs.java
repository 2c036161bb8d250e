package dev.apus.support;

import dev.apus.Job;
import dev.apus.KeyedStream;
import dev.apus.StepStream;
import dev.apus.codec.Codec;
import dev.apus.state.KeyedSpec;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Short ways to say what many tests need. */
public final class Jobs {
  private Jobs() {}

  /** Counts each key's records in the state {@link #COUNT} of a Transform named {@code count}. */
  public static <K, T> StepStream<Long> count(KeyedStream<K, T> stream) {
    return stream.transform(
        "count",
        Codec.LONG,
        (context, out) -> {
          ReducingState<Long> count = context.register(COUNT);
          return record -> out.emit(count.add(1L));
        });
  }

  public static final ReducingSpec<Long> COUNT = States.reducing("count", Codec.LONG, Long::sum);

  public static <R> Optional<R> query(Job job, String step, KeyedSpec<?, R> state, Object key) {
    return job.query(step, state, key).toCompletableFuture().join();
  }

  public static Job.Outcome catchUp(Job job) {
    job.catchUp();
    return job.await();
  }

  public static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
