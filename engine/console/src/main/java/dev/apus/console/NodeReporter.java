package dev.apus.console;

import dev.apus.Job;
import java.io.PrintStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Says which nodes run a job, whenever that has changed. */
final class NodeReporter {
  private static final long INTERVAL_MILLIS = 250;

  private final Job job;
  private final PrintStream messages;
  private String seen = "";
  private String shown = "";

  private NodeReporter(Job job, PrintStream messages) {
    this.job = job;
    this.messages = messages;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the job.
  static void showUntilEnd(Job job, PrintStream messages) {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    timer.scheduleWithFixedDelay(
        new NodeReporter(job, messages)::look, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    job.completion().whenComplete((outcome, failure) -> timer.shutdown());
  }

  /** Subtasks move one by one, so a state is only shown once it has been seen twice. */
  private void look() {
    Map<String, Long> counts =
        job.status().placement().values().stream()
            .flatMap(step -> step.values().stream())
            .collect(Collectors.groupingBy(node -> node, TreeMap::new, Collectors.counting()));
    String now =
        counts.entrySet().stream()
            .map(share -> share.getValue() + " on " + share.getKey())
            .collect(Collectors.joining(", "));
    if (now.equals(seen) && !now.equals(shown) && !now.isEmpty()) {
      messages.println("Subtasks: " + now + ".");
      shown = now;
    }
    seen = now;
  }
}
