package dev.apus;

import dev.apus.internal.node.StoredJobs;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;

/**
 * Looks into a journal without the code of its jobs: a state folder that no engine is using, or
 * {@link Engine#journal}.
 */
public final class JournalReader implements AutoCloseable {
  private final StoredJobs stored;

  JournalReader(StoredJobs stored) {
    this.stored = stored;
  }

  /**
   * Opens a folder, and checks the checksum of every record in it.
   *
   * @throws ApusException if the folder is missing, in use or damaged
   */
  public static JournalReader open(Path folder) {
    return new JournalReader(StoredJobs.open(folder));
  }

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

  /** The earliest time that {@link #stateAt} takes, unless the job retains no history. */
  public Optional<Instant> historyFrom(String job) {
    return stored.states(job).earliest();
  }

  @Override
  public void close() {
    stored.close();
  }
}
