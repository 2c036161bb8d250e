package dev.apus.dashboard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.metrics.JobMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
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
  private final RecentWork recent = new RecentWork();
  private final Runnable onEnd;
  private volatile @Nullable Ending ending;

  // Silence is timed on this node, since the coordinator's clock may differ from ours.
  private Instant lastReport = Instant.MIN;
  private long heardAtNanos;

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the job, or when this is closed.
  MonitoredJob(Job job, Runnable onEnd) {
    this.job = job;
    this.onEnd = onEnd;
    JobMetrics.of(job).bindTo(meters);
    sampler.scheduleWithFixedDelay(
        this::sample, 0, MetricsHistory.INTERVAL.toMillis(), MILLISECONDS);
  }

  Job job() {
    return job;
  }

  MetricsHistory history() {
    return history;
  }

  RecentWork recent() {
    return recent;
  }

  Optional<Ending> ending() {
    return Optional.ofNullable(ending);
  }

  /** Notes the job's end: at once if it has come, and otherwise when it does. */
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the job.
  void watchForEnd() {
    job.completion()
        .whenComplete(
            (outcome, failure) -> {
              end(failure == null ? Ending.of(outcome) : Ending.by(failure));
              onEnd.run();
            });
  }

  String scrape() {
    return meters.scrape();
  }

  Health health() {
    return ending()
        .map(Ending::health)
        .orElseGet(() -> Health.whileRunning(job.status(), silence()));
  }

  @Override
  public void close() {
    sampler.shutdownNow();
    meters.close();
  }

  private void sample() {
    listen();
    JobStatus status = job.status();
    history.add(status, Instant.now());
    recent.add(status);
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

  private synchronized void end(Ending how) {
    if (ending == null) {
      sampler.shutdown();
      history.end(job.status(), Instant.now());
      ending = how;
    }
  }
}
