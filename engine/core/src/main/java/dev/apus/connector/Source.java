package dev.apus.connector;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Input that comes in ordered partitions and can be read again from a position. The engine stores
 * positions and checksums, never the records, and stops the job if a second reading differs.
 *
 * <p>All subtasks share one instance, so it must be safe for several threads, unless it makes one
 * {@linkplain #forSubtask for each}. An {@link ApusException} from a source or its readers fails
 * the job, and an {@link UnavailableException} is waited out. After any other exception the subtask
 * is started again, a bounded number of times.
 *
 * @param <P> a place between two records of a partition
 */
public interface Source<T, P> {
  /** The codec of the records. */
  Codec<T> codec();

  /** The codec of the positions, which the journal keeps. */
  Codec<P> positionCodec();

  /** Whether the source ends once its present partitions have. Otherwise new ones are sought. */
  boolean isBounded();

  /**
   * The partitions that exist now. A name is a partition's durable identity, and appears in reports
   * of bad records. One that is no longer listed keeps its position, in case it comes back; a
   * bounded source fails if it had more to read there.
   */
  List<String> partitions() throws Exception;

  /**
   * Whether its partitions make one sequence, in the order of their list. It then has one subtask,
   * which begins a partition only when it has caught up with those before. One that is found while
   * the job runs comes after all that are known.
   */
  default boolean isSequential() {
    return false;
  }

  /** Whether a partition that is no longer listed may be again. If not, it is forgotten at once. */
  default boolean mayReturn(String partition) {
    return true;
  }

  /** Opens a partition at a position that one of its readers gave, or at its start for null. */
  SourceReader<T, P> open(String partition, @Nullable P position) throws Exception;

  /**
   * Looks for mistakes in the source's settings before a new job stores anything, so that the job
   * can simply be started again with better ones.
   */
  default void check() throws Exception {}

  /**
   * Up to a number of the partitions that have most to read, the largest first. A new job deals
   * them out to its subtasks in turn. Any other partition goes to one by a hash of its name.
   */
  default List<String> largestPartitions(int limit) throws Exception {
    return List.of();
  }

  /**
   * The instance that one subtask uses, on its thread, until it {@linkplain #close closes} it. It
   * is asked for each time that the subtask starts, and should connect to nothing yet.
   */
  default Source<T, P> forSubtask(SourceContext<P> context) {
    return this;
  }

  /** Ends what {@link #forSubtask} began, after its readers are closed. */
  default void close() throws Exception {}

  /**
   * Where to begin a partition that is there when the source first runs. That is stored at once.
   * Partitions that appear later are read from their start.
   */
  default Optional<P> firstPosition(String partition) throws Exception {
    return Optional.empty();
  }

  /** How long to wait before asking again a reader that had nothing new. */
  default Duration pollInterval() {
    return Duration.ofMillis(20);
  }

  /**
   * Says that nothing before this position will be read again. With {@linkplain
   * dev.apus.Settings#withBackups backups}, it comes only once the oldest one is past that too.
   */
  default void release(String partition, P position) throws Exception {}

  /** Whether what is released can still be read, so that a release need not wait for backups. */
  default boolean keepsWhatIsReleased() {
    return false;
  }

  /** How much of a partition lies before a position, for showing progress. */
  default Optional<Extent> extent(String partition, @Nullable P position) throws Exception {
    return Optional.empty();
  }

  /**
   * Why input that is there cannot be read, by partition, for people to see. Each reason is a
   * sentence or two that say where the obstacle is, and what to do. A partition need not be listed
   * yet. This is asked about once a second, and must not wait.
   */
  default Map<String, String> obstacles() {
    return Map.of();
  }

  /** An amount done out of a total, in any unit that all partitions share. */
  record Extent(long done, long total) {}
}
