package dev.apus;

import dev.apus.internal.contracts.util.DurationLimits;
import java.nio.file.Path;
import java.time.Duration;

/** Where and how often an engine backs its running jobs up. It is immutable. */
public final class Backups {
  private final Path folder;
  private final Duration interval;
  private final int kept;

  private Backups(Path folder, Duration interval, int kept) {
    this.folder = folder;
    this.interval = interval;
    this.kept = kept;
  }

  /**
   * Every 10 minutes, keeping each job's last three. The folder is created if need be. It should be
   * on another disk than the journal, and in a cluster all nodes must see the same one.
   */
  public static Backups in(Path folder) {
    return new Backups(folder, Duration.ofMinutes(10), 3);
  }

  public Backups every(Duration time) {
    if (time.toSeconds() < 1) {
      throw new ApusException("Backups cannot be made every " + time + ". Give 1 s or more.");
    }
    return new Backups(folder, DurationLimits.capped(time), kept);
  }

  public Backups keeping(int count) {
    if (count < 1) {
      throw new ApusException("At least one backup must be kept, not " + count + ".");
    }
    return new Backups(folder, interval, count);
  }

  public Path folder() {
    return folder;
  }

  public Duration interval() {
    return interval;
  }

  public int kept() {
    return kept;
  }
}
