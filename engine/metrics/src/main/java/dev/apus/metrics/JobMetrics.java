package dev.apus.metrics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.StepStatus;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * A job's figures as meters named {@code apus.job.*} and {@code apus.step.*}. They read {@link
 * Job#status} when the registry asks, so they add nothing to a record's path. Every node of a
 * cluster has the figures of the whole job.
 *
 * <pre>{@code
 * JobMetrics.of(job).bindTo(registry);
 * }</pre>
 *
 * <p>Counters never go back. Those of a new job count from its start, and those of a job that was
 * continued from the first figures that its subtasks give after the binding.
 */
public final class JobMetrics implements MeterBinder, AutoCloseable {
  private static final String JOB_TAG = "job.name"; // Prometheus keeps "job" for what it scrapes.
  private static final long BASE_POLL_MILLIS = 20;
  private static final long STEPS_POLL_MILLIS = 1000;

  private final Job job;
  private final CompletableFuture<?> completion;
  private final List<JobMeters> bindings = new ArrayList<>();

  private JobMetrics(Job job) {
    this.job = job;
    completion = job.completion().toCompletableFuture();
  }

  public static JobMetrics of(Job job) {
    return new JobMetrics(job);
  }

  /** Adds the meters, in place of any that an earlier job of this name has left there. */
  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    registry.getMeters().stream().filter(this::isOfThisName).forEach(registry::remove);
    JobMeters binding = new JobMeters(registry);
    Tags tags = Tags.of(JOB_TAG, job.name());
    bindJob(binding.under("apus.job.", tags));
    List<StepStatus> steps = job.status().steps();
    for (StepStatus step : steps) {
      JobMeters.Family meters =
          binding.under("apus.step.", tags.and("step", step.name(), "kind", step.kind().label()));
      bindRecords(meters, step);
      if (step.runsIn().equals(step.name())) {
        bindSubtasks(meters, step);
      }
    }
    bindings.add(binding);
    findBases(binding);
    followSteps(binding, registry, layoutOf(steps));
  }

  /** Removes the meters from every registry, except where another job has taken their place. */
  @Override
  public synchronized void close() {
    bindings.forEach(JobMeters::remove);
    bindings.clear();
  }

  private void bindJob(JobMeters.Family meters) {
    meters.gauge("running", "1 until the job ends on this node", () -> completion.isDone() ? 0 : 1);
    meters.gauge(
        "failed",
        "1 if a failure has ended it",
        () -> completion.isCompletedExceptionally() ? 1 : 0);
    meters.gauge(
        "outages", "Reasons to wait for other systems", () -> job.status().outages().size());
    meters.gauge(
        "stalls", "Subtasks that do not return from a step", () -> job.status().stalls().size());
    meters.gauge(
        "partitions.quiet",
        "Partitions that hold a watermark back",
        () -> job.status().quietPartitions().size());
    meters.gauge(
        "partitions.blocked",
        "Partitions whose input cannot be read further",
        () -> job.status().blockedPartitions().size());
    meters.gauge(
        "notices", "Things that it needs from its operator", () -> job.status().notices().size());
    meters.millis(
        "backup.age",
        "How old its newest backup is",
        () -> job.status().lastBackup().map(JobMetrics::millisSince).orElse(Double.NaN));
    meters.gauge(
        "progress",
        "The share of the input that has been read",
        () -> job.status().progress().orElse(Double.NaN));
    meters.millis(
        "report.age", "How old these figures are", () -> millisSince(job.status().reportedAt()));
    meters.counter(
        "restarts",
        "Subtasks that were started again after a failure",
        new MonotonicCounter(job::status, JobStatus::restarts, status -> List.of()));
    meters.counter(
        "results",
        "Results that sinks have committed, without rejected, late and journaled records",
        new MonotonicCounter(
            job::status,
            JobStatus::results,
            status -> status.steps().stream().filter(StepStatus::commitsResults).toList()));
    meters.counter(
        "records.late",
        "Records that were too late for a window or a join",
        new MonotonicCounter(job::status, JobStatus::late, JobStatus::steps));
  }

  private void bindRecords(JobMeters.Family meters, StepStatus step) {
    meters.counter(
        "records.in",
        "Records read by a source, committed by a sink, or sent to another step",
        new MonotonicCounter(
            job::status,
            status -> latest(status, step).recordsIn(),
            status -> withItsFeeders(status, latest(status, step))));
    meters.counter(
        "records.out", "Records emitted or committed", tally(step, StepStatus::recordsOut));
    meters.counter("records.rejected", "Records rejected", tally(step, StepStatus::rejected));
  }

  private void bindSubtasks(JobMeters.Family meters, StepStatus step) {
    meters.gauge("parallelism", "Subtasks", figure(step, StepStatus::parallelism));
    meters.gauge(
        "backpressure",
        "The share of the last second that its worst subtask waited for later steps",
        figure(step, StepStatus::backPressure));
    meters.gauge(
        "batches.unacknowledged",
        "Batches that their receivers have not made durable yet",
        figure(step, StepStatus::unacknowledgedBatches));
    meters.millis(
        "watermark.lag",
        "How far its watermark is behind the clock",
        figure(step, now -> now.watermark().map(JobMetrics::millisSince).orElse(Double.NaN)));
    meters.millis(
        "commit.latency",
        "The mean time that its writes of the last second took to become durable",
        figure(step, now -> now.commitLatency().map(t -> t.toNanos() / 1e6).orElse(Double.NaN)));
    meters.counter("commits", "Writes to its ledgers", tally(step, StepStatus::commits));
    meters
        .in(BaseUnits.BYTES)
        .counter("journal", "Bytes written to its ledgers", tally(step, StepStatus::journalBytes));
    meters
        .in(BaseUnits.BYTES)
        .gauge("state", "An estimate of its state's size", figure(step, StepStatus::stateBytes));
    meters.gauge("keys.live", "Keys that have an actor", figure(step, StepStatus::liveKeys));
  }

  private DoubleSupplier figure(StepStatus step, ToDoubleFunction<StepStatus> figure) {
    return () -> figure.applyAsDouble(latest(job.status(), step));
  }

  private MonotonicCounter tally(StepStatus step, ToLongFunction<StepStatus> count) {
    return new MonotonicCounter(
        job::status,
        status -> count.applyAsLong(latest(status, step)),
        status -> List.of(latest(status, step)));
  }

  /** Otherwise a continued job's counters would miss all that comes before the first reading. */
  private synchronized void findBases(JobMeters binding) {
    if (bindings.contains(binding) && !binding.findBases() && !completion.isDone()) {
      CompletableFuture.delayedExecutor(BASE_POLL_MILLIS, MILLISECONDS, Runnable::run)
          .execute(() -> findBases(binding));
    }
  }

  /** An upgrade may bring other steps while the job runs. */
  private synchronized void followSteps(
      JobMeters binding, MeterRegistry registry, List<String> bound) {
    if (!bindings.contains(binding) || completion.isDone()) {
      return;
    }
    List<StepStatus> steps = job.status().steps();
    if (steps.isEmpty() || layoutOf(steps).equals(bound)) {
      CompletableFuture.delayedExecutor(STEPS_POLL_MILLIS, MILLISECONDS, Runnable::run)
          .execute(() -> followSteps(binding, registry, bound));
    } else if (binding.isRegistered()) {
      bindings.remove(binding);
      bindTo(registry);
    }
  }

  private static List<String> layoutOf(List<StepStatus> steps) {
    return steps.stream()
        .map(step -> step.name() + " " + step.kind() + " " + step.runsIn())
        .toList();
  }

  /** One that has gone keeps the figures that it was bound with, until its meters are removed. */
  private static StepStatus latest(JobStatus status, StepStatus step) {
    return status.steps().stream()
        .filter(now -> now.name().equals(step.name()))
        .findFirst()
        .orElse(step);
  }

  private boolean isOfThisName(Meter meter) {
    Meter.Id id = meter.getId();
    return id.getName().matches("apus\\.(job|step)\\..*") && job.name().equals(id.getTag(JOB_TAG));
  }

  private static List<StepStatus> withItsFeeders(JobStatus status, StepStatus step) {
    return status.steps().stream()
        .filter(
            other ->
                other.name().equals(step.name())
                    || step.inputs().stream().anyMatch(input -> input.step().equals(other.name())))
        .toList();
  }

  private static double millisSince(Instant time) {
    return (double) System.currentTimeMillis() - time.toEpochMilli();
  }
}
