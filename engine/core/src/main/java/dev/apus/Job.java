package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.state.KeyedSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pipeline that has been started. Its state can be queried until it is closed. */
public interface Job extends AutoCloseable {
  String name();

  /**
   * Completes when the job has finished, is drained or is handed over, or with an {@link
   * ApusException}.
   */
  CompletionStage<Outcome> completion();

  /**
   * Waits for {@link #completion}.
   *
   * @throws ApusException if the job failed
   */
  Outcome await();

  /**
   * Stops reading, and commits and publishes all that was read. Windows stay open, and the job
   * continues when it is next started. In a cluster, it stops on all nodes.
   */
  CompletionStage<Outcome> drain();

  /** The blocking form of {@link #drain}. */
  default Outcome drainAndWait() {
    drain();
    return await();
  }

  /** Drains once the sources have read all that is there now. */
  CompletionStage<Outcome> catchUp();

  /** The blocking form of {@link #catchUp}. */
  default Outcome catchUpAndWait() {
    catchUp();
    return await();
  }

  /**
   * Hands this node's subtasks over to the others that run the job. If there are none, it hands the
   * job over to a build that stands by, or else drains.
   */
  CompletionStage<Outcome> leave();

  /**
   * Gives the running job another default {@linkplain Pipeline#parallelism parallelism}, and
   * completes when it runs with that. Meanwhile sends are accepted and queries are held. It lasts
   * until a pipeline that names a parallelism starts the job anew, or upgrades it.
   */
  default CompletionStage<Void> rescale(int parallelism) {
    throw new UnsupportedOperationException("rescale");
  }

  /**
   * Has this node's build take the job over from the build that runs it on other nodes, and
   * completes when it has. That also happens unasked when the last of those nodes leaves.
   */
  default CompletionStage<Void> upgrade() {
    throw new UnsupportedOperationException("upgrade");
  }

  /**
   * Writes the job, as it is now, to a new file in a folder, and completes when that has been read
   * back. The job runs on meanwhile. Nothing in the folder is deleted.
   */
  default CompletionStage<Backup> backUp(Path folder) {
    throw new UnsupportedOperationException("backUp");
  }

  /**
   * Replaces one key's state, between two of its records, and completes once that is committed. No
   * handler is called, and the key's timers stay. {@link JournalReader#edits} lists the change.
   *
   * @param value what a {@link #query} is to give
   */
  default <R> CompletionStage<Void> set(String step, KeyedSpec<?, R> state, Object key, R value) {
    throw new UnsupportedOperationException("set");
  }

  /** As {@link #set}, to leave the key with none of that state. */
  default CompletionStage<Void> delete(String step, KeyedSpec<?, ?> state, Object key) {
    throw new UnsupportedOperationException("delete");
  }

  /**
   * One key's state, as no crash can take it back. Empty state is absent. The answer waits for a
   * commit only if the key may have a change that is not committed yet.
   */
  <R> CompletionStage<Optional<R>> query(String step, KeyedSpec<?, R> state, Object key);

  /**
   * One key's state in every step, as text, for tools that do not know the job's types. Each value
   * is as {@link #query} would give it, except that an aggregate shows its accumulator.
   *
   * @param key as {@link StoredState.Row#key} shows it. Strings and whole numbers are found at
   *     once; a step with other keys is searched from end to end, unless the result is cancelled
   */
  CompletionStage<List<StoredState.Row>> inspect(String key);

  /**
   * One key's committed state: for each subscriber the present value, and then each change. Nothing
   * queues, so a subscriber that is slower than the changes gets the latest. It completes when the
   * job is closed, and fails if the job does, or has 4,096 subscribers already.
   */
  <R> Flow.Publisher<Optional<R>> watch(String step, KeyedSpec<?, R> state, Object key);

  /**
   * Every key's state, in the order of key groups. Pages are fetched as the stream is consumed, so
   * on a running job they are of different moments.
   */
  <K, R> Stream<KeyValue<K, R>> scan(String step, KeyedSpec<?, R> state, Codec<K> keys);

  /**
   * One page of a {@link #scan}, without blocking.
   *
   * @param limit the most keys that the page may have
   * @param token null for the first page, and otherwise the {@link StatePage#next} of the last
   * @throws ApusException if the token is not from a scan of this state
   */
  <K, R> CompletionStage<StatePage<K, R>> scanPage(
      String step, KeyedSpec<?, R> state, Codec<K> keys, int limit, @Nullable String token);

  /**
   * The way into one of the pipeline's {@linkplain Pipeline#inbox inboxes}, until the job is
   * closed.
   */
  <T> Inbox<T> inbox(String name, Codec<T> codec);

  /**
   * The results of one of the pipeline's {@linkplain DataStream#subscription subscriptions}, for
   * one subscriber at a time, from the first that is not acknowledged. It completes when the job is
   * closed, or has ended and all are acknowledged, and fails if the job does. A subscriber has a
   * thread of its own, and may block. In a cluster each node may have one, and all but one of those
   * wait.
   */
  <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec);

  /** The latest figures: at most a second old, and exact once the job is complete. */
  JobStatus status();

  /**
   * {@linkplain #leave Leaves} the job if it is running, and frees what it holds. An interrupt does
   * not cut that short.
   */
  @Override
  void close();

  /** How a job ended without failing. */
  enum Outcome {
    /** The input ended. Starting the job again does nothing more. */
    FINISHED,
    /** It was stopped, and can be continued. */
    DRAINED,
    /** This node has left it, and it goes on on others. */
    HANDED_OVER
  }
}
