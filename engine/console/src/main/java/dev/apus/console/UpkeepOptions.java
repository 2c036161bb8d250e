package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Backups;
import dev.apus.JobStatus;
import dev.apus.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of a run for its backups, and for telling its build from the next. */
final class UpkeepOptions {
  @Option(
      names = "--backup-dir",
      paramLabel = "DIR",
      description = "Back the running job up into this folder, best on another disk.")
  private @Nullable Path folder;

  @Option(
      names = "--backup-every",
      paramLabel = "D",
      converter = Converters.Interval.class,
      description = "The time between backups. Default: 10m.")
  private @Nullable Duration interval;

  @Option(
      names = "--backup-keep",
      paramLabel = "N",
      converter = Converters.PositiveCount.class,
      description = "How many backups to keep. Default: 3.")
  private @Nullable Integer kept;

  @Option(
      names = "--build",
      paramLabel = "NAME",
      description =
          "The name of this build, such as its version. A node of another build stands by for an upgrade.")
  private @Nullable String build;

  /**
   * Adds the options to an engine's settings.
   *
   * @param isLasting whether the journal outlasts the run
   */
  Settings applyTo(Settings plain, boolean isLasting, CommandLine command) {
    if (folder == null && (interval != null || kept != null)) {
      throw new ParameterException(command, "Backups need a folder. Give --backup-dir.");
    }
    if (folder != null && !isLasting) {
      throw new ParameterException(
          command,
          "A job with a temporary state folder is not backed up. Give --state or --journal.");
    }
    try {
      Settings settings = build == null ? plain : plain.withBuild(build);
      return backups().map(settings::withBackups).orElse(settings);
    } catch (ApusException e) {
      throw new ParameterException(command, e.getMessage());
    }
  }

  /** A folder that is no use is refused now, while someone is looking. */
  void prepareFolder(Optional<Path> state) {
    if (folder != null) {
      BackupPlace.prepare(folder, state);
    }
  }

  /** The end of a run breaks a backup off, so short runs may never have one. */
  Optional<String> remarkIfBehind(JobStatus status, Instant began) {
    return backups()
        .filter(
            backups ->
                status.lastBackup().filter(began.minus(backups.interval())::isBefore).isEmpty())
        .map(
            backups ->
                "This run ended before its backup was whole. Make one with the command 'backup'.");
  }

  private Optional<Backups> backups() {
    return Optional.ofNullable(folder)
        .map(Backups::in)
        .map(backups -> interval == null ? backups : backups.every(interval))
        .map(backups -> kept == null ? backups : backups.keeping(kept));
  }
}
