package dev.apus.benchmarks.nexmark;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import dev.apus.benchmarks.nexmark.apus.ApusNexmark;
import dev.apus.benchmarks.nexmark.flink.FlinkNexmark;
import dev.apus.benchmarks.nexmark.workload.Events;
import dev.apus.benchmarks.nexmark.workload.Query;
import dev.apus.benchmarks.nexmark.workload.Trial;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** The rate at which one query gets through a fixed number of events, after a shorter job. */
record NexmarkCase(Query query, long events) implements Case {
  private static final long WARM_UP_SEED = 1;
  private static final long MEASURED_SEED = 2;

  @Override
  public String name() {
    return "nexmark-" + query.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String unit() {
    return "events/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS, Contender.FLINK);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    long count = Nexmark.scaled(events);
    run(contender, new Events(WARM_UP_SEED, count / 2), folder.resolve("warm-up"));
    ManagementFactory.getMemoryMXBean().gc();
    Trial measured = run(contender, new Events(MEASURED_SEED, count), folder.resolve("measured"));
    measured.verify(query);
    return measured.eventsPerSecond();
  }

  private Trial run(Contender contender, Events input, Path folder) throws Exception {
    Trial trial = new Trial(input);
    switch (contender) {
      case APUS -> ApusNexmark.run(query, trial, folder);
      case FLINK -> FlinkNexmark.run(query, trial, folder);
      default -> throw new IllegalArgumentException(contender.label());
    }
    return trial;
  }
}
