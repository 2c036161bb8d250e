package dev.apus.console;

import dev.apus.Backup;
import dev.apus.console.ControlProtocol.BackUp;
import dev.apus.console.ControlProtocol.Reply;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code backup}: writes one backup, and prints its file. */
@Command(
    name = "backup",
    description = "Back a job up once, whether it is running or stopped.",
    sortOptions = false)
final class BackupCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Option(
      names = "--to",
      paramLabel = "DIR",
      required = true,
      description = "The folder for the backup. Nothing in it is deleted.")
  private Path folder = Path.of("");

  private final Invocation invocation;

  BackupCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    stored.checkNamesJournal();
    Path to = BackupPlace.prepare(folder, stored.state());
    stored.read(
        invocation,
        new BackUp(to.toString()),
        (journal, job) -> report(journal.backUp(job, to)).deliverTo(invocation));
  }

  static Reply report(Backup backup) {
    return new Reply(
        true,
        backup.file() + "\n",
        "Job '%s' is backed up as of %s.".formatted(backup.job(), backup.time()));
  }
}
