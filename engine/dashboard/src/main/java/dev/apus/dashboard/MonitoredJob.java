package dev.apus.dashboard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.apus.Job;
import dev.apus.metrics.JobMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** The job on a dashboard, with what is kept about it: its meters, its history and its end. */
final class MonitoredJob implements AutoCloseable {
  private final Job job;
  private final MetricsHistory history = new MetricsHistory();
  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final ScheduledExecutorService sampler =
      Executors.newSingleThreadScheduledExecutor(RequestThreads.threads("history"));
  private volatile @Nullable Health end;

  // Silence is timed on this node, since the coordinator's clock may differ from ours.
  private Instant lastReport = Instant.MIN;
  private long heardAtNanos;

  @SuppressWarnings("FutureReturnValueIgnored") // Both end with the job, or when this is closed.
  MonitoredJob(Job job) {
    this.job = job;
    JobMetrics.of(job).bindTo(meters);
    sampler.scheduleWithFixedDelay(
        this::sample, 0, MetricsHistory.INTERVAL.toMillis(), MILLISECONDS);
    job.completion().whenComplete((outcome, failure) -> end(outcome));
  }

  Job job() {
    return job;
  }

  MetricsHistory history() {
    return history;
  }

  String scrape() {
    return meters.scrape();
  }

  Health health() {
    Health ended = end;
    return ended != null ? ended : Health.whileRunning(job.status(), silence());
  }

  @Override
  public void close() {
    sampler.shutdownNow();
    meters.close();
  }

  private void sample() {
    listen();
    history.add(job.status(), Instant.now());
  }

  private synchronized void listen() {
    Instant reportedAt = job.status().reportedAt();
    if (!reportedAt.equals(lastReport)) {
      lastReport = reportedAt;
      heardAtNanos = System.nanoTime();
    }
  }

  private synchronized Duration silence() {
    listen();
    return Duration.ofNanos(System.nanoTime() - heardAtNanos);
  }

  private void end(Job.@Nullable Outcome outcome) {
    sampler.shutdown();
    history.end(job.status(), Instant.now());
    end = outcome == null ? Health.FAILED : Health.after(outcome);
  }
}
