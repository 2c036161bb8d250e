package dev.apus.console;

import dev.apus.Backup;
import dev.apus.Restore;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code restore}: adds a backed-up job to a journal, and says what that means. */
@Command(
    name = "restore",
    description = "Bring a job back from a backup. Nothing else may still be running it.",
    sortOptions = false)
final class RestoreCommand implements Runnable {
  @Option(
      names = "--from",
      paramLabel = "DIR|FILE",
      required = true,
      description = "One backup, or a folder, whose newest whole backup is used.")
  private Path from = Path.of("");

  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Option(
      names = "--verify",
      description = "Only read the backup through, and say what a restore would mean.")
  private boolean verify;

  private final Invocation invocation;

  RestoreCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    Restore restore = stored.name().map(Restore.from(from)::ofJob).orElse(Restore.from(from));
    Backup backup = verify ? restore.verify() : stored.restore(restore);
    String headline =
        verify
            ? "%s is a whole backup of job '%s' as of %s. Nothing is changed. If it is restored:"
                .formatted(backup.file(), backup.job(), backup.time())
            : "Job '%s' is restored into %s as of %s, from %s."
                .formatted(backup.job(), stored.place(), backup.time(), backup.file());
    invocation.print(headline + "\n" + String.join("\n", backup.consequences()) + "\n");
  }
}
