package dev.apus.console;

import dev.apus.Job;
import dev.apus.JobStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The closing words of a run. Counts are over the job's life; time and speed are this run's. */
record RunReport(Job.Outcome outcome, JobStatus status, Duration elapsed) {
  List<String> lines(RunOptions options) {
    boolean finished = outcome == Job.Outcome.FINISHED;
    double seconds = Math.max(1, elapsed.toNanos()) / 1e9;
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%s: %,d read, %,d rejected, %,d late, %,d committed; %,.0f records/s for %.1f s.",
            finished ? "Finished" : "Stopped",
            status.read(),
            status.rejected(),
            status.late(),
            status.committed(JobSetup.OUTPUT),
            status.readSinceStart() / seconds,
            seconds));
    if (status.rejected() > 0) {
      lines.add(
          options
              .output()
              .map(output -> "Rejected rows are in " + output.resolve(JobSetup.REJECTED) + ".")
              .orElse("A run with --output keeps the rejected rows, each with its reason."));
    }
    status.blockedPartitions().forEach(blocked -> lines.add(blocked.message()));
    if (finished && status.read() > 0 && status.readSinceStart() == 0) {
      lines.add(
          "This job had read its input before. For new input, use another --state or --name.");
    }
    return lines;
  }
}
