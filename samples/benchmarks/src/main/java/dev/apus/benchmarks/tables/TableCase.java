package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import dev.apus.benchmarks.workload.Generator;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/** The rate at which one query gets through a fixed number of changes, after another such job. */
record TableCase(TableQuery query) implements Case {
  /** {@code -Dtables.changes=N} gives another number. */
  private static final long CHANGES = Long.getLong("tables.changes", 10_000_000);

  @Override
  public String name() {
    return query.caseName;
  }

  @Override
  public String unit() {
    return "changes/s";
  }

  @Override
  public Set<Contender> contenders() {
    return query == TableQuery.TOP
        ? Set.of(Contender.APUS, Contender.FLINK)
        : Set.of(Contender.APUS, Contender.FLINK, Contender.KAFKA_STREAMS);
  }

  @Override
  public Duration extraTime() {
    return Duration.ofMinutes(3);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    long count = CHANGES / Generator.PARTITIONS;
    run(contender, new Edits(1, count), folder.resolve("warm-up"));
    ManagementFactory.getMemoryMXBean().gc();
    TableTrial measured = run(contender, new Edits(2, count), folder.resolve("measured"));
    if (measured.published() != query.expected(measured.edits)) {
      throw new IllegalStateException(
          "Wrong result: the table is not what a batch computation gives.");
    }
    return measured.changesPerSecond();
  }

  private TableTrial run(Contender contender, Edits edits, Path folder) throws Exception {
    TableTrial trial = new TableTrial(query, edits);
    switch (contender) {
      case APUS -> ApusTables.run(trial, folder);
      case FLINK -> FlinkTables.run(trial, folder);
      case KAFKA_STREAMS -> StreamsTables.run(trial, folder);
      default -> throw new IllegalArgumentException(contender.label());
    }
    return trial;
  }
}
