package dev.apus;

import dev.apus.internal.node.StoredJobs;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;

/** Looks into a state folder that no engine is using, without the code of its jobs. */
public final class JournalReader implements AutoCloseable {
  private final StoredJobs stored;

  private JournalReader(StoredJobs stored) {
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

  @Override
  public void close() {
    stored.close();
  }
}
