package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.state.KeyedSpec;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** A pipeline that has been started. Its state can be queried until it is closed. */
public interface Job extends AutoCloseable {
  String name();

  /** Completes when the job has finished or drained, or with an {@link ApusException}. */
  CompletionStage<Outcome> completion();

  /**
   * Waits for {@link #completion}.
   *
   * @throws ApusException if the job failed
   */
  Outcome await();

  /**
   * Stops reading, and commits and publishes all that was read. Windows stay open, and the job
   * continues when it is next started.
   */
  CompletionStage<Outcome> drain();

  /** Drains once the sources have read all that is there now. */
  CompletionStage<Outcome> catchUp();

  /** One key's state, as no crash can take it back. Empty state is absent. */
  <R> CompletionStage<Optional<R>> query(String step, KeyedSpec<?, R> state, Object key);

  /**
   * Every key's state, in the order of key groups. Pages are fetched as the stream is consumed, so
   * on a running job they are of different moments.
   */
  <K, R> Stream<KeyValue<K, R>> scan(String step, KeyedSpec<?, R> state, Codec<K> keys);

  /** The latest figures: at most a second old, and exact once the job is complete. */
  JobStatus status();

  /** Drains the job if it is running, and frees what it holds. */
  @Override
  void close();

  /** How a job ended without failing. */
  enum Outcome {
    /** The input ended. Starting the job again does nothing more. */
    FINISHED,
    /** It was stopped, and can be continued. */
    DRAINED
  }
}
