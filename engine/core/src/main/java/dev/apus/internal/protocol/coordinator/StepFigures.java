package dev.apus.internal.protocol.coordinator;

import dev.apus.StepStatus;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.protocol.subtask.Gauges;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.sharding.Watermark;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** See {@link StepStatus}. */
public record StepFigures(
    String name,
    Kind kind,
    String runsIn,
    int parallelism,
    List<Input> inputs,
    long recordsIn,
    long recordsOut,
    boolean commitsResults,
    boolean hasBacklog,
    long rejected,
    double backPressure,
    long unacknowledgedBatches,
    Optional<Instant> watermark,
    Optional<Duration> commitLatency,
    long commits,
    long journalBytes,
    long stateBytes,
    long liveKeys)
    implements StepStatus {

  /**
   * Sums up a step.
   *
   * @param counts those of the whole job, or for a source those of its own stage
   * @param reports none for a step that is fused into another
   */
  static StepFigures of(
      Stage stage, Step step, boolean commitsResults, Counts counts, List<SubtaskReport> reports) {
    List<Gauges> subtasks = reports.stream().map(report -> report.figures().gauges()).toList();
    List<Input> inputs = step.feeds().map(StepFigures::inputOf).toList();
    long sent =
        inputs.stream()
            .mapToLong(input -> counts.of(Counts.emittedBy(input.step(), input.output())))
            .sum();
    long emitted =
        step.ports().stream()
            .filter(port -> !port.name().equals(Step.DEAD_LETTERS))
            .mapToLong(port -> counts.of(Counts.emittedBy(step.name(), port.name())))
            .sum();
    long committed = counts.of(Counts.committedBy(step.name()));
    return new StepFigures(
        step.name(),
        Kind.valueOf(step.kind().name()),
        stage.name(),
        stage.parallelism(),
        inputs,
        switch (step.kind()) {
          case SOURCE -> counts.of(Counts.READ);
          case SINK -> committed;
          case SWIFT_MAP, TRANSFORM -> sent;
        },
        emitted + committed,
        commitsResults,
        readsAtFullSpeed(step) && reports.stream().anyMatch(report -> report.reader().busy()),
        counts.of(Counts.emittedBy(step.name(), Step.DEAD_LETTERS)),
        subtasks.stream().mapToDouble(one -> one.lap().backPressure()).max().orElse(0),
        sum(subtasks, Gauges::unacknowledgedBatches),
        watermarkOf(subtasks),
        commitLatencyOf(subtasks),
        sum(subtasks, one -> one.written().writes()),
        sum(subtasks, one -> one.written().bytes()),
        sum(subtasks, Gauges::stateBytes),
        sum(subtasks, Gauges::liveKeys));
  }

  private static boolean readsAtFullSpeed(Step step) {
    SourceSpec reading = step.reading();
    return reading != null
        && Double.isInfinite(reading.rate())
        && (reading.watermarks() == null || reading.watermarks().maxDrift().isEmpty());
  }

  private static Input inputOf(StreamRef feed) {
    return new Input(feed.step(), feed.output(), Routing.valueOf(feed.routing().kind().name()));
  }

  private static Optional<Instant> watermarkOf(List<Gauges> subtasks) {
    long time = Watermark.START.following(subtasks.stream().map(Gauges::watermark).toList()).time();
    return time == Watermark.START.time() || time >= Watermark.UNTIMED
        ? Optional.empty()
        : Optional.of(Instant.ofEpochMilli(time));
  }

  private static Optional<Duration> commitLatencyOf(List<Gauges> subtasks) {
    long commits = sum(subtasks, one -> one.lap().commits());
    return commits == 0
        ? Optional.empty()
        : Optional.of(
            Duration.ofMillis(sum(subtasks, one -> one.lap().commitMillis())).dividedBy(commits));
  }

  private static long sum(List<Gauges> subtasks, ToLongFunction<Gauges> figure) {
    return subtasks.stream().mapToLong(figure).sum();
  }
}
