package dev.apus;

import dev.apus.internal.drivers.backup.BackupFolder;
import dev.apus.internal.drivers.backup.RestoredLedgers;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.persistence.Journal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Brings a job back from a backup, into a journal that has never had it. Nothing else may still be
 * running the job. This class is immutable.
 *
 * <pre>{@code
 * Backup used = Restore.from(Path.of("backups")).into(Path.of("state"));
 * }</pre>
 */
public final class Restore {
  private final Path place;
  private final Optional<String> job;

  private Restore(Path place, Optional<String> job) {
    this.place = place;
    this.job = job;
  }

  /** Takes one backup's file, or a folder, of whose backups the newest that is whole is used. */
  public static Restore from(Path place) {
    return new Restore(place, Optional.empty());
  }

  /** For a folder that has backups of several jobs. */
  public Restore ofJob(String name) {
    return new Restore(place, Optional.of(name));
  }

  /**
   * Reads all of the backup that would be used, and changes nothing.
   *
   * @throws ApusException if there is none that is whole
   */
  public Backup verify() {
    return BackupFolder.newestWholeAt(place, job);
  }

  /** The folder is created if need be. The job continues when its pipeline is next started. */
  public Backup into(Path stateFolder) {
    return into(() -> Journals.in(stateFolder));
  }

  /** As for a folder. The database gets all of the job, or none of it. */
  public Backup into(Database database) {
    return into(database::open);
  }

  private Backup into(Supplier<Journal> journals) {
    Backup backup = verify();
    try (Journal journal = journals.get()) {
      RestoredLedgers.addTo(journal, backup);
    }
    return backup;
  }
}
