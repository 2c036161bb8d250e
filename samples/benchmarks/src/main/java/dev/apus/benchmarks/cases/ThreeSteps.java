package dev.apus.benchmarks.cases;

import dev.apus.JournalReader;
import dev.apus.StepStatus;
import dev.apus.StepWrites;
import dev.apus.benchmarks.apus.ApusKeyedJob;
import dev.apus.benchmarks.workload.KeyedWorkload;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

/** The same three steps as Swift maps or as Transforms: how fast they are, and what they write. */
record ThreeSteps(String name, boolean swift, Figure figure) implements Case {
  private static final int KEYS = 1_000;

  enum Figure {
    RATE("records/s"),
    BYTES("bytes per 1000 records"),
    WRITES("writes per 1000 epochs");

    private final String unit;

    Figure(String unit) {
      this.unit = unit;
    }
  }

  @Override
  public String unit() {
    return figure.unit;
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    KeyedWorkload workload = new KeyedWorkload(KEYS);
    WatchedJob job =
        WatchedJob.start(workload, () -> ApusKeyedJob.runInThreeSteps(workload, folder, swift));
    double rate = job.steadyRate(timing);
    try (JournalReader journal = JournalReader.open(folder)) {
      List<StepWrites> steps = journal.writes(journal.jobs().first());
      List<StepWrites> transforms =
          steps.stream().filter(step -> step.kind() == StepStatus.Kind.TRANSFORM).toList();
      return switch (figure) {
        case RATE -> rate;
        case BYTES -> 1000.0 * sum(steps, StepWrites::bytes) / workload.published();
        case WRITES ->
            1000.0 * sum(transforms, StepWrites::writes) / sum(transforms, StepWrites::epochs);
      };
    }
  }

  private static long sum(List<StepWrites> steps, ToLongFunction<StepWrites> figure) {
    return steps.stream().mapToLong(figure).sum();
  }
}
