package dev.apus.console;

import static java.util.stream.Collectors.joining;

import dev.apus.ApusException;
import dev.apus.JournalReader;
import dev.apus.StepWrites;
import java.nio.file.Path;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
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
          step.kind(),
          step.epochs(),
          step.writes(),
          step.bytes(),
          step.unacknowledged());
    }
  }

  @Option(names = "--state", paramLabel = "DIR", required = true, description = "The state folder.")
  private Path state = Path.of("");

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The job, if the folder holds several.")
  private @Nullable String name;

  @Option(names = "--verify", description = "Check every record of every job in the folder.")
  private boolean verify;

  private final Invocation invocation;

  JournalCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (JournalReader journal = JournalReader.open(state)) {
      if (verify) {
        journal.jobs().forEach(journal::writes);
        invocation.messages().println("Every record in " + state + " passes its checksum.");
      }
      CsvLines<Row> csv = new CsvLines<>(Row.class);
      invocation.print(
          csv.header()
              + journal.writes(chosen(journal.jobs())).stream()
                  .map(Row::of)
                  .map(csv::line)
                  .collect(joining()));
    }
  }

  private String chosen(SortedSet<String> jobs) {
    if (name == null && jobs.size() != 1) {
      throw new ApusException(
          "The state folder " + state + " holds the jobs " + jobs + ". Choose one with --name.");
    }
    return name != null ? name : jobs.first();
  }
}
