package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.drivers.node.StoredJobs;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;

/**
 * Looks into a journal without the code of its jobs: a state folder that no engine is using, a
 * database, or {@link Engine#journal}.
 */
public final class JournalReader implements AutoCloseable {
  private final StoredJobs stored;

  JournalReader(StoredJobs stored) {
    this.stored = stored;
  }

  /**
   * Opens a folder, and checks its LevelDB files.
   *
   * @throws ApusException if the folder is missing, in use or damaged
   */
  public static JournalReader open(Path folder) {
    return new JournalReader(StoredJobs.open(folder));
  }

  /** Opens a database, in which jobs may be running. */
  public static JournalReader open(Database database) {
    return new JournalReader(StoredJobs.of(database.open()));
  }

  /** The names of the jobs that the journal holds. */
  public SortedSet<String> jobs() {
    return stored.names();
  }

  /** One entry for each step of a job, in the order of its pipeline. */
  public List<StepWrites> writes(String job) {
    return stored.writes(job);
  }

  /** A job's state as of each subtask's last commit, or a Swift map's last cut. */
  public StoredState state(String job) {
    return stored.states(job).present();
  }

  /**
   * A job's state as of the last commits up to a time on the wall clock.
   *
   * @throws ApusException if that time is not retained, see {@link Pipeline#retainHistory}
   */
  public StoredState stateAt(String job, Instant time) {
    return stored.states(job).at(time);
  }

  /**
   * How long a job keeps its {@linkplain Pipeline#retainHistory history}; zero if it keeps none.
   */
  public Duration retention(String job) {
    return stored.retention(job);
  }

  /** The settings that a job has {@linkplain Pipeline#pin pinned}, at any of its starts. */
  public Map<String, String> pins(String job) {
    return stored.pins(job);
  }

  /** The last 100 changes that were {@linkplain Job#set made by hand} to a job, oldest first. */
  public List<KeyEdit> edits(String job) {
    return stored.edits(job);
  }

  /** The earliest time that {@link #stateAt} takes, unless the job retains no history. */
  public Optional<Instant> historyFrom(String job) {
    return stored.states(job).earliest();
  }

  /**
   * A source of what a job has retained of an {@linkplain Pipeline#inbox inbox} or a {@linkplain
   * DataStream#journaled journaled stream}. This reader must stay open while a job reads it, and a
   * job that would begin before what is retained is refused.
   *
   * @param codec the stream's own, or one that differs from it as that of a state may
   */
  public <T> Replay<T, ?> replay(String job, String stream, Codec<T> codec) {
    return stored.replay(job, stream, codec);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <T> Replay<T, ?> replay(String job, String stream, Class<T> type) {
    return replay(job, stream, Codec.of(type));
  }

  /** As {@link Job#backUp}, whether or not the job is running. It returns when that is done. */
  public Backup backUp(String job, Path folder) {
    return stored.backUp(job, folder);
  }

  /**
   * What was under way, and may have been lost or repeated, each time that the job went on by
   * {@link Pipeline#acceptLossOrRepeats}. It is complete once the job has started.
   */
  public List<Affected> affected(String job) {
    return stored.affected(job);
  }

  /**
   * Reads every record of every job.
   *
   * @throws ApusException if one is damaged or missing
   */
  public void verify() {
    stored.verify();
  }

  @Override
  public void close() {
    stored.close();
  }
}
