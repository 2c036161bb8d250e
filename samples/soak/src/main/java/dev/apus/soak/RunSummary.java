package dev.apus.soak;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a run did and measured, and whether it passes. */
final class RunSummary {
  enum Count {
    RECORDS("records read"),
    ROWS("rows, each as the plain loop has it"),
    KILLS("kills"),
    KILLS_WHILE_STARTING("  of those, during a start or rescale"),
    RESCALES("rescales"),
    FULL_STATE_DISKS("full state disks"),
    FULL_STATE_DISKS_TO_LAST_BYTE("  of those, to the last byte"),
    FULL_OUTPUT_DISKS("full output disks"),
    STARTS_ON_FULL_DISK("starts on a disk that was still full"),
    SIGBUS_CRASHES("deaths by SIGBUS on a disk with no byte free");

    private final String label;

    Count(String label) {
      this.label = label;
    }
  }

  enum Result {
    PASSED(0),
    FAILED(1),
    /** Nothing was wrong, but some trend has too few samples to tell. */
    INCONCLUSIVE(3);

    final int exitCode;

    Result(int exitCode) {
      this.exitCode = exitCode;
    }
  }

  private final Map<Count, Long> counts = new EnumMap<>(Count.class);
  private final List<Trend> trends = new ArrayList<>();
  private Optional<String> failure = Optional.empty();

  void add(Count count, long amount) {
    counts.merge(count, amount, Long::sum);
  }

  Trend newTrend(String stretch, Gauge gauge) {
    Trend trend = new Trend(stretch, gauge);
    trends.add(trend);
    return trend;
  }

  void fail(SoakFailure reason) {
    failure = Optional.of(String.valueOf(reason.getMessage()));
  }

  Result result() {
    List<Trend.Verdict> verdicts = trends.stream().map(Trend::verdict).toList();
    if (failure.isPresent() || verdicts.contains(Trend.Verdict.GROWS)) {
      return Result.FAILED;
    }
    return verdicts.contains(Trend.Verdict.TOO_FEW_SAMPLES) ? Result.INCONCLUSIVE : Result.PASSED;
  }

  String toText() {
    List<String> lines = new ArrayList<>();
    for (Count count : Count.values()) {
      lines.add(
          String.format(Locale.ROOT, "%-46s %,11d", count.label, counts.getOrDefault(count, 0L)));
    }
    lines.add(
        String.format(
            Locale.ROOT, "%n%-35s %7s %7s %7s %7s", "", "samples", "early", "late", "limit"));
    for (Trend trend : trends) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%-13s %-21s %7d %7.1f %7.1f %7.1f  %s",
              trend.stretch,
              trend.gauge.label,
              trend.size(),
              trend.early(),
              trend.late(),
              trend.limit(),
              trend.verdict().name().toLowerCase(Locale.ROOT).replace('_', ' ')));
    }
    lines.add("\n" + result() + failure.map(reason -> ": " + reason).orElse(""));
    return String.join("\n", lines);
  }
}
