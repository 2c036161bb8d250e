package dev.apus.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An open transaction that waits for the journal to commit its epoch. If that takes long it is
 * rolled back, so that nobody waits for its locks or its connection while the journal is away.
 */
final class HeldTransaction {
  private static final Duration MAX_HOLD = Duration.ofSeconds(1);
  private static final ScheduledExecutorService TIMER = newTimer();

  private final AtomicReference<@Nullable BorrowedConnection> held;
  private final Future<?> expiry;

  HeldTransaction(BorrowedConnection session) {
    held = new AtomicReference<>(session);
    expiry = TIMER.schedule(this::expire, MAX_HOLD.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Hands the session over, unless it has been rolled back. */
  Optional<BorrowedConnection> take() {
    expiry.cancel(/* mayInterruptIfRunning= */ false);
    return Optional.ofNullable(held.getAndSet(null));
  }

  void rollBack() {
    take().ifPresent(HeldTransaction::close);
  }

  private void expire() {
    Optional.ofNullable(held.getAndSet(null)).ifPresent(HeldTransaction::close);
  }

  private static void close(BorrowedConnection session) {
    try {
      session.close();
    } catch (SQLException broken) {
      // The database rolls back what a lost connection had open.
    }
  }

  /** One database that does not answer must not take all its threads. They end when idle. */
  private static ScheduledExecutorService newTimer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            ConnectionLender.MAX_CONNECTIONS + 1,
            task -> {
              Thread thread = new Thread(task, "apus-jdbc-rollback");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(5, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }
}
