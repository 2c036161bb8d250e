package dev.apus.console;

import dev.apus.Job;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Shows each of a job's notices when it appears, and not again for as long as it stays. */
final class NoticeReporter {
  private static final long INTERVAL_MILLIS = 250;

  private final PrintStream messages;
  private List<String> shown = List.of();

  NoticeReporter(PrintStream messages) {
    this.messages = messages;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the job.
  void showUntilEnd(Job job) {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    timer.scheduleWithFixedDelay(
        () -> show(job.status().notices()), 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    job.completion().whenComplete((outcome, failure) -> timer.shutdown());
  }

  void show(List<String> notices) {
    notices.stream().filter(notice -> !shown.contains(notice)).forEach(messages::println);
    shown = notices;
  }
}
