package dev.apus.internal.job;

import dev.apus.JobStatus;
import dev.apus.connector.Source;
import dev.apus.internal.commit.Counts;
import dev.apus.internal.graph.Step;
import dev.apus.internal.subtask.Report;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** See {@link JobStatus}. */
public record Figures(
    int parallelism,
    Counts counts,
    long readAtStart,
    Source.Extent extent,
    long liveKeys,
    int restarts,
    List<String> outages,
    Map<String, Map<Integer, String>> placement)
    implements JobStatus {
  static final Figures NONE = of(0, List.of(), 0, new Restarts());

  static Figures of(
      int parallelism, Collection<Report> reports, long readAtStart, Restarts restarts) {
    List<Report.Figures> all = reports.stream().map(Report::figures).toList();
    return new Figures(
        parallelism,
        all.stream().map(Report.Figures::counts).reduce(Counts.NONE, Counts::plus),
        readAtStart,
        new Source.Extent(
            all.stream().mapToLong(one -> one.extent().done()).sum(),
            all.stream().mapToLong(one -> one.extent().total()).sum()),
        all.stream().mapToLong(Report.Figures::liveKeys).sum(),
        restarts.total(),
        restarts.outages(),
        reports.stream()
            .collect(
                Collectors.groupingBy(
                    report -> report.from().computation(),
                    Collectors.toMap(report -> report.from().subtask(), Report::node))));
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
    return sentToAll("late") + sentToAll("late.first") + sentToAll("late.second");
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

  private long sentToAll(String output) {
    String suffix = Counts.emittedBy("", output);
    return counts.sums().entrySet().stream()
        .filter(sum -> sum.getKey().endsWith(suffix))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
