package dev.apus.dashboard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The threads that read and answer requests. One that takes too long is interrupted, which closes
 * its connection: the JDK's own time limits can only be set for all the servers of a process.
 */
final class RequestThreads implements Executor, AutoCloseable {
  static final int THREADS = 16;
  private static final int MAX_WAITING = 128;
  private static final int IDLE_SECONDS = 5;

  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          IDLE_SECONDS,
          SECONDS,
          new ArrayBlockingQueue<>(MAX_WAITING),
          threads("request"));
  private final ScheduledThreadPoolExecutor deadlines =
      new ScheduledThreadPoolExecutor(
          1, threads("deadline"), new ThreadPoolExecutor.DiscardPolicy());
  private final Duration timeLimit;

  RequestThreads(Duration timeLimit) {
    this.timeLimit = timeLimit;
    pool.allowCoreThreadTimeOut(true);
    deadlines.setRemoveOnCancelPolicy(true);
  }

  static ThreadFactory threads(String purpose) {
    return task -> {
      Thread thread = new Thread(task, "apus-dashboard-" + purpose);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** The server closes the connection of a request that is refused here. */
  @Override
  public void execute(Runnable request) {
    pool.execute(() -> runInTime(new FutureTask<>(request, true)));
  }

  private void runInTime(FutureTask<?> request) {
    Future<?> deadline =
        deadlines.schedule(() -> request.cancel(true), timeLimit.toMillis(), MILLISECONDS);
    request.run();
    deadline.cancel(false);
  }

  @Override
  public void close() {
    pool.shutdownNow();
    deadlines.shutdownNow();
  }
}
