package dev.apus.console;

import dev.apus.JournalReader;
import dev.apus.StepWrites;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code journal}: prints what each step of a stored job has written. */
@Command(
    name = "journal",
    description = "Show what each step of a stopped job has written.",
    sortOptions = false)
final class JournalCommand implements Runnable {
  record Row(
      String computation, String kind, long epochs, long writes, long bytes, long unacknowledged) {
    static Row of(StepWrites step) {
      return new Row(
          step.step(),
          step.kind().label(),
          step.epochs(),
          step.writes(),
          step.bytes(),
          step.unacknowledged());
    }
  }

  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Option(names = "--verify", description = "Check every record of every job in the journal.")
  private boolean verify;

  private final Invocation invocation;

  JournalCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (JournalReader journal = stored.open()) {
      if (verify) {
        journal.verify();
        invocation
            .messages()
            .println("Every record in " + stored.place() + " passes its checksum.");
      }
      invocation.print(
          new CsvLines<>(Row.class)
              .all(journal.writes(stored.jobIn(journal)).stream().map(Row::of)));
    }
  }
}
