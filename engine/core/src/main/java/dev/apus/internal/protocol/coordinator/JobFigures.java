package dev.apus.internal.protocol.coordinator;

import dev.apus.JobStatus;
import dev.apus.StepStatus;
import dev.apus.connector.Source;
import dev.apus.internal.drivers.node.Node;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.step.RecentDeadLetters;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** See {@link JobStatus}. */
public record JobFigures(
    int parallelism,
    Counts counts,
    long readAtStart,
    Source.Extent extent,
    int restarts,
    List<String> outages,
    List<String> stalls,
    List<QuietPartition> quietPartitions,
    List<BlockedPartition> blockedPartitions,
    Map<String, Map<Integer, String>> placement,
    List<StepFigures> stepFigures,
    Optional<JobStatus.Failure> lastFailure,
    List<Rejection> recentRejections,
    Instant reportedAt,
    NodeView view)
    implements JobStatus {
  static final JobFigures NONE =
      of(List.of(), 0, List.of(), 0, new RestartTracker(), List.of(), List.of(), 0);

  static JobFigures of(
      List<Stage> stages,
      int parallelism,
      Collection<SubtaskReport> reports,
      long readAtStart,
      RestartTracker restarts,
      Collection<String> stalls,
      List<QuietPartition> quietPartitions,
      long now) {
    List<SubtaskReport.Figures> all = reports.stream().map(SubtaskReport::figures).toList();
    Counts counts = countsOf(all);
    Set<String> resultSinks =
        ResultSinks.among(stages.stream().flatMap(stage -> stage.steps().stream()).toList());
    return new JobFigures(
        parallelism,
        counts,
        readAtStart,
        new Source.Extent(
            all.stream().mapToLong(one -> one.extent().done()).sum(),
            all.stream().mapToLong(one -> one.extent().total()).sum()),
        restarts.total(),
        restarts.outages(),
        stalls.stream().sorted().toList(),
        quietPartitions,
        BlockedPartitions.in(reports, now),
        reports.stream()
            .collect(
                Collectors.groupingBy(
                    report -> report.from().computation(),
                    Collectors.toMap(report -> report.from().subtask(), SubtaskReport::node))),
        stages.stream().flatMap(stage -> stepsOf(stage, resultSinks, reports, counts)).toList(),
        restarts.last(),
        all.stream()
            .flatMap(one -> one.rejections().stream())
            .sorted(Comparator.comparing(Rejection::time).reversed())
            .limit(RecentDeadLetters.MAX)
            .toList(),
        Instant.ofEpochMilli(now),
        NodeView.NONE);
  }

  /** These figures, of a job that a failure has stopped. */
  public JobFigures endedBy(String message, Instant time) {
    return new JobFigures(
        parallelism,
        counts,
        readAtStart,
        extent,
        restarts,
        outages,
        stalls,
        quietPartitions,
        blockedPartitions,
        placement,
        stepFigures,
        Optional.of(new JobStatus.Failure(time, message)),
        recentRejections,
        reportedAt,
        view);
  }

  /** These figures, with what the coordinator could not tell. */
  public JobFigures seenFrom(NodeView node) {
    return new JobFigures(
        parallelism,
        counts,
        readAtStart,
        extent,
        restarts,
        Stream.concat(outages.stream(), node.outage().stream()).distinct().toList(),
        stalls,
        quietPartitions,
        blockedPartitions,
        placement,
        stepFigures,
        lastFailure,
        recentRejections,
        reportedAt,
        node);
  }

  /** Why a job whose input has ended must not pass for finished: none of that was usable. */
  Optional<String> lackOfUsableInput(Graph graph) {
    long unusable =
        graph.steps().stream()
            .filter(step -> step.reading() != null && step.reading().verbatim())
            .mapToLong(step -> emitted(step.name(), Step.DEAD_LETTERS))
            .sum();
    if (unusable == 0 || unusable < read()) {
      return Optional.empty();
    }
    String example =
        recentRejections.stream()
            .map(Rejection::record)
            .findFirst()
            .map(
                bad ->
                    ", such as %s:%d (%s): %s"
                        .formatted(bad.partition(), bad.offset(), bad.text(), bad.reason()))
            .orElse("");
    return Optional.of(
        "Job '%s' has rejected all %d records of its input%s. Correct the input or how it is read, and start a new job."
            .formatted(graph.name(), unusable, example));
  }

  /** Whether the job has got on. Most of the gauges change even while it is stuck. */
  public boolean showsWorkSince(JobFigures earlier) {
    return !counts.equals(earlier.counts)
        || !extent.equals(earlier.extent)
        || restarts != earlier.restarts
        || !outages.equals(earlier.outages)
        || !placement.equals(earlier.placement);
  }

  @Override
  public List<StepStatus> steps() {
    return List.copyOf(stepFigures);
  }

  @Override
  public List<Node> nodes() {
    return view.nodes();
  }

  @Override
  public List<String> notices() {
    return view.notices();
  }

  @Override
  public Optional<Instant> lastBackup() {
    return view.lastBackup();
  }

  @Override
  public long liveKeys() {
    return stepFigures.stream().mapToLong(StepFigures::liveKeys).sum();
  }

  @Override
  public long read() {
    return counts.of(Counts.READ);
  }

  @Override
  public long readSinceStart() {
    return Math.max(0, read() - readAtStart);
  }

  @Override
  public long rejected() {
    return sentToAll(Step.DEAD_LETTERS);
  }

  @Override
  public long late() {
    return ResultSinks.LATE_OUTPUTS.stream().mapToLong(this::sentToAll).sum();
  }

  @Override
  public Duration largestDelay() {
    return Duration.ofMillis(counts.largestDelay());
  }

  @Override
  public long committed(String sink) {
    return counts.of(Counts.committedBy(sink));
  }

  @Override
  public long emitted(String step, String output) {
    return counts.of(Counts.emittedBy(step, output));
  }

  @Override
  public OptionalDouble progress() {
    return extent.total() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.min(1, (double) extent.done() / extent.total()));
  }

  private static Stream<StepFigures> stepsOf(
      Stage stage, Set<String> resultSinks, Collection<SubtaskReport> reports, Counts ofJob) {
    List<SubtaskReport> own =
        reports.stream()
            .filter(report -> report.from().computation().equals(stage.name()))
            .toList();
    // All sources count their reads under one name.
    Counts counts =
        stage.kind() == Stage.Kind.SOURCE
            ? countsOf(own.stream().map(SubtaskReport::figures).toList())
            : ofJob;
    return stage.steps().stream()
        .map(
            step ->
                StepFigures.of(
                    stage,
                    step,
                    resultSinks.contains(step.name()),
                    counts,
                    step.name().equals(stage.name()) ? own : List.of()));
  }

  private static Counts countsOf(List<SubtaskReport.Figures> subtasks) {
    return subtasks.stream().map(SubtaskReport.Figures::counts).reduce(Counts.NONE, Counts::plus);
  }

  private long sentToAll(String output) {
    String suffix = Counts.emittedBy("", output);
    return counts.sums().entrySet().stream()
        .filter(sum -> sum.getKey().endsWith(suffix))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
