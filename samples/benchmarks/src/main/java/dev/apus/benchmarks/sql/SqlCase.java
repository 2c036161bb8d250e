package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import dev.apus.benchmarks.nexmark.Nexmark;
import dev.apus.benchmarks.nexmark.workload.Events;
import dev.apus.benchmarks.nexmark.workload.Trial;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;

/** The rate at which one query gets through a fixed number of events, after some shorter jobs. */
record SqlCase(SqlQuery query, long events) implements Case {
  /** On two cores, the JIT compiler is far from done after one, on either engine. */
  private static final int WARM_UPS = 3;

  private static final long WARM_UP_SEED = 1;
  private static final long MEASURED_SEED = 2;
  private static final long QUIET_MILLIS = 300;

  @Override
  public String name() {
    return "sql-" + query.name().toLowerCase(Locale.ROOT);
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
    for (int job = 0; job < WARM_UPS; job++) {
      Trial warmUp = new Trial(new Events(WARM_UP_SEED, count / WARM_UPS));
      run(contender, warmUp, /* isChecked= */ false, folder.resolve("warm-up-" + job));
      ManagementFactory.getMemoryMXBean().gc();
      awaitCompiler();
    }
    Trial measured = new Trial(new Events(MEASURED_SEED, count));
    run(contender, measured, /* isChecked= */ true, folder.resolve("measured"));
    measured.verify(query);
    boolean waitsForTheClock = query == SqlQuery.Q12 && contender == Contender.FLINK;
    return waitsForTheClock ? measured.eventsReadPerSecond() : measured.eventsPerSecond();
  }

  /** A planner leaves the JIT a long queue, which would take a core from the timed job. */
  private static void awaitCompiler() throws InterruptedException {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long before;
    do {
      before = compiler.getTotalCompilationTime();
      Thread.sleep(QUIET_MILLIS);
    } while (compiler.getTotalCompilationTime() > before);
  }

  private void run(Contender contender, Trial trial, boolean isChecked, Path folder)
      throws Exception {
    switch (contender) {
      case APUS -> ApusSql.run(query, trial, folder);
      case FLINK -> new FlinkSql(query, trial, isChecked).run(folder);
      default -> throw new IllegalArgumentException(contender.label());
    }
  }
}
