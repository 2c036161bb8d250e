package dev.apus.internal.protocol.coordinator;

import dev.apus.connector.Sink;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.log.LogSink;
import dev.apus.internal.model.log.LogSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells the sinks of a job's results from those of its rejected, late and journaled records. */
final class ResultSinks {
  static final Set<String> LATE_OUTPUTS = Set.of("late", "late.first", "late.second");

  private ResultSinks() {}

  /** The names of those among all of a job's steps, which come after the steps that feed them. */
  static Set<String> among(List<Step> steps) {
    Set<String> withResults = new HashSet<>();
    for (Step step : steps) {
      if (step.reading() != null
          || step.feeds()
              .anyMatch(feed -> withResults.contains(feed.step()) && !isSetAside(feed.output()))) {
        withResults.add(step.name());
      }
    }
    return steps.stream()
        .filter(step -> step.sink() != null && !isHistory(step))
        .map(Step::name)
        .filter(withResults::contains)
        .collect(Collectors.toSet());
  }

  private static boolean isSetAside(String output) {
    return output.equals(Step.DEAD_LETTERS) || LATE_OUTPUTS.contains(output);
  }

  private static boolean isHistory(Step step) {
    Sink<?, ?> sink = step.sink();
    return sink instanceof LogSink<?> log && log.spec().kind() == LogSpec.Kind.JOURNALED;
  }
}
