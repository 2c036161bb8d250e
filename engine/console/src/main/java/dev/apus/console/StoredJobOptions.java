package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.JournalReader;
import java.nio.file.Path;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a job in a state folder. */
final class StoredJobOptions {
  @Option(names = "--state", paramLabel = "DIR", required = true, description = "The state folder.")
  private Path state = Path.of("");

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The job, if the folder holds several.")
  private @Nullable String name;

  Path folder() {
    return state;
  }

  String jobIn(JournalReader journal) {
    SortedSet<String> jobs = journal.jobs();
    if (name == null && jobs.size() != 1) {
      throw new ApusException(
          "The state folder " + state + " holds the jobs " + jobs + ". Choose one with --name.");
    }
    return name != null ? name : jobs.first();
  }
}
