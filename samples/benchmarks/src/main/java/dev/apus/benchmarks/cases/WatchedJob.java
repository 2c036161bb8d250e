package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.workload.Workload;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** A job on any engine, watched from outside through its workload. */
final class WatchedJob {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

  /** Runs a job until its input ends. */
  @FunctionalInterface
  interface Body {
    void run() throws Exception;
  }

  private final Workload workload;
  private final Future<?> end;

  private WatchedJob(Workload workload, Future<?> end) {
    this.workload = workload;
    this.end = end;
  }

  /** Returns at the first output, so that start-up takes nothing from the warm-up. */
  static WatchedJob start(Workload workload, Body body)
      throws ExecutionException, InterruptedException {
    FutureTask<?> task =
        new FutureTask<>(
            () -> {
              body.run();
              return null;
            });
    new Thread(task, "benchmark-job").start();
    WatchedJob job = new WatchedJob(workload, task);
    job.runUntil(() -> workload.published() > 0);
    return job;
  }

  void runUntil(BooleanSupplier condition) throws ExecutionException, InterruptedException {
    while (!condition.getAsBoolean()) {
      if (endsWithin(POLL_INTERVAL) && !condition.getAsBoolean()) {
        throw endedEarly();
      }
    }
  }

  /** Waits, but throws as soon as the job fails. */
  void runFor(Duration period) throws ExecutionException, InterruptedException {
    if (endsWithin(period)) {
      throw endedEarly();
    }
  }

  /** Waits, and returns the outputs that were published per second meanwhile. */
  double rateOver(Duration period) throws ExecutionException, InterruptedException {
    long began = System.nanoTime();
    long before = workload.published();
    runFor(period);
    long outputs = workload.published() - before;
    if (outputs == 0) {
      throw new IllegalStateException("Nothing was published in " + period.toMillis() + " ms.");
    }
    return outputs * 1e9 / (System.nanoTime() - began);
  }

  /** Warms up, measures, and then finishes and verifies. Returns the outputs per second. */
  double steadyRate(Timing timing) throws ExecutionException, InterruptedException {
    runFor(timing.warmUp());
    double rate = rateOver(timing.measuring());
    finishAndVerify();
    return rate;
  }

  /** Ends the input, waits for the job, and checks all that it published. */
  void finishAndVerify() throws ExecutionException, InterruptedException {
    workload.input().stop();
    end.get();
    workload.verify();
  }

  private boolean endsWithin(Duration period) throws ExecutionException, InterruptedException {
    try {
      end.get(period.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException stillRunning) {
      return false;
    }
  }

  private static IllegalStateException endedEarly() {
    return new IllegalStateException("The job ended before its input did.");
  }
}
