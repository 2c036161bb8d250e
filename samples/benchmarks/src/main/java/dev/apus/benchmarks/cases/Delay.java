package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusTimedJob;
import dev.apus.benchmarks.flink.FlinkTimedJob;
import dev.apus.benchmarks.workload.Arrivals;
import dev.apus.benchmarks.workload.Faults;
import dev.apus.benchmarks.workload.Schedule;
import dev.apus.benchmarks.workload.TimedWorkload;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** How long committed results of a keyed count are in coming. */
record Delay(String name, Figure figure) implements Case {
  private static final int LIGHT_RATE = 10_000;

  /** Code that runs once for each commit takes longer to be compiled than that for each record. */
  private static final int LIGHT_WARM_UPS = 3;

  /** 0.7 s, which is out of step with whatever the engines do once a second. */
  private static final int RECORDS_BETWEEN_FAULTS = 7_000;

  /** At millions of records a second, timing each would be a large part of the work. */
  private static final int HEAVY_STRIDE = 251;

  enum Figure {
    P99_AT_LIGHT_RATE,
    P99_AT_HALF_THE_TOP_RATE,
    FIRST_RECOVERY,
    REPEATED_RECOVERY
  }

  @Override
  public String unit() {
    return "ms";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS, Contender.FLINK);
  }

  @Override
  public List<String> jvmFlags(Contender contender) {
    return List.of(
        // The first touch of a page would hold a thread up, throughout so short a run.
        "-XX:+AlwaysPreTouch",
        // Flink logs a stack trace, to no ill effect, when a failure overtakes a checkpoint.
        "-Dorg.slf4j.simpleLogger.log.org.apache.flink.runtime.rpc=off");
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    Timing longer = new Timing(timing.warmUp().multipliedBy(LIGHT_WARM_UPS), timing.measuring());
    double nanos =
        switch (figure) {
          case P99_AT_LIGHT_RATE -> p99AtLightRate(contender, longer, folder);
          case P99_AT_HALF_THE_TOP_RATE -> p99AtHalf(contender, timing, folder);
          case FIRST_RECOVERY ->
              meanRecovery(Faults.onlyAt(middleRecord(timing)), contender, timing, folder);
          case REPEATED_RECOVERY ->
              meanRecovery(Faults.every(RECORDS_BETWEEN_FAULTS), contender, longer, folder);
        };
    return nanos / 1e6;
  }

  private static double p99AtLightRate(Contender contender, Timing timing, Path folder)
      throws Exception {
    TimedWorkload workload = new TimedWorkload(1, Faults.none());
    workload.input().paceFromOpening(LIGHT_RATE);
    return p99(workload, timeAndVerify(start(contender, workload, folder), workload, timing));
  }

  /** The second warm-up lets the job work off what it had taken in at its top rate. */
  private static double p99AtHalf(Contender contender, Timing timing, Path folder)
      throws Exception {
    TimedWorkload workload = new TimedWorkload(HEAVY_STRIDE, Faults.none());
    WatchedJob job = start(contender, workload, folder);
    job.runFor(timing.warmUp());
    workload.input().paceFromNow(job.rateOver(timing.measuring()) / 2);
    return p99(workload, timeAndVerify(job, workload, timing));
  }

  /** From each failure to the committed result of the record at which it was thrown. */
  private static double meanRecovery(Faults faults, Contender contender, Timing timing, Path folder)
      throws Exception {
    TimedWorkload workload = new TimedWorkload(1, faults);
    workload.input().paceFromOpening(LIGHT_RATE);
    Arrivals arrivals = timeAndVerify(start(contender, workload, folder), workload, timing);
    return faults.thrown().entrySet().stream()
        .filter(fault -> arrivals.covers(fault.getKey()))
        .mapToLong(fault -> arrivals.nanosOf(fault.getKey()) - fault.getValue())
        .average()
        .orElseThrow(() -> new IllegalStateException("Nothing failed while the job was measured."));
  }

  /** The record that is due halfway through the measuring, at the light rate. */
  private static long middleRecord(Timing timing) {
    return timing.warmUp().plus(timing.measuring().dividedBy(2)).toMillis() * LIGHT_RATE / 1000;
  }

  private static WatchedJob start(Contender contender, TimedWorkload workload, Path folder)
      throws Exception {
    return WatchedJob.start(
        workload,
        switch (contender) {
          case APUS -> () -> ApusTimedJob.run(workload, folder);
          case FLINK -> () -> FlinkTimedJob.run(workload, folder);
          default -> throw new IllegalArgumentException(contender.label());
        });
  }

  private static Arrivals timeAndVerify(WatchedJob job, TimedWorkload workload, Timing timing)
      throws Exception {
    Arrivals arrivals = workload.watch(timing.warmUp(), timing.measuring());
    job.runFor(timing.warmUp().plus(timing.measuring()));
    job.runUntil(arrivals::isComplete);
    job.finishAndVerify();
    return arrivals;
  }

  /** It counts from when a record was due, so a source that is held up hides nothing. */
  private static long p99(TimedWorkload workload, Arrivals arrivals) {
    Schedule schedule = workload.input().schedule();
    long[] sorted =
        arrivals
            .numbers()
            .map(number -> arrivals.nanosOf(number) - schedule.dueAtNanos(number))
            .sorted()
            .toArray();
    long p99 = sorted[(int) (sorted.length * 99L / 100)];
    System.err.printf(
        "At %.0f records/s: p50 %.1f ms, p90 %.1f ms, p99 %.1f ms, at most %.1f ms%n",
        schedule.recordsPerSecond(),
        sorted[sorted.length / 2] / 1e6,
        sorted[(int) (sorted.length * 9L / 10)] / 1e6,
        p99 / 1e6,
        sorted[sorted.length - 1] / 1e6);
    return p99;
  }
}
