package dev.apus.internal.drivers.actor;

import dev.apus.internal.execution.failure.CallCount;
import dev.apus.internal.sharding.Address;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices, from another thread, that a subtask does not come back from a call. */
final class Watchdog {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final long LONGEST_PERIOD_MILLIS = 1000;

  /** Each starts the time again, for work that gets on or waits out an outage. */
  final CallCount returns = new CallCount();

  private final Thread thread = Thread.currentThread();
  private final Address address;
  private final Duration timeout;
  private final long periodMillis;
  private final Consumer<String> onStall;
  private final Future<?> checks;

  /** Rises as each piece of work begins and ends, so it is odd during one. It has one writer. */
  private final AtomicLong ticks = new AtomicLong();

  private volatile String step;

  private long ticksSeen;
  private long stillMillis;
  private @Nullable String stall;

  /**
   * Is made on the subtask's thread.
   *
   * @param onStall is told again and again, since what it sends may be lost
   */
  Watchdog(NodeContext nodeContext, Address address, Consumer<String> onStall) {
    this.address = address;
    this.onStall = onStall;
    step = address.computation();
    timeout = nodeContext.settings.stallTimeout();
    periodMillis = Math.min(LONGEST_PERIOD_MILLIS, timeout.toMillis() / 4);
    checks =
        nodeContext.timer.scheduleWithFixedDelay(
            this::check, periodMillis, periodMillis, TimeUnit.MILLISECONDS);
  }

  /** Notes that a piece of work begins, or ends. */
  void tick() {
    ticks.setOpaque(ticks.getPlain() + 1);
  }

  void enter(String name) {
    step = name;
  }

  void stop() {
    checks.cancel(false);
  }

  /** Counts its own periods, so that neither a jump of the clock nor a frozen process misleads. */
  private void check() {
    long now = ticks.getOpaque() + 2L * returns.get();
    if (now != ticksSeen || now % 2 == 0) {
      ticksSeen = now;
      stillMillis = 0;
      stall = null;
      return;
    }
    stillMillis += periodMillis;
    if (stillMillis >= timeout.toMillis()) {
      stall = stall == null ? log() : stall;
      onStall.accept(stall);
    }
  }

  private String log() {
    StackTraceElement[] stack = thread.getStackTrace();
    String message =
        "Step '%s' of job '%s' has not returned for %d s, and holds up %s. It is at %s."
            .formatted(step, address.job(), timeout.toSeconds(), address, placeIn(stack));
    Throwable where = new Throwable("The stack of " + address);
    where.setStackTrace(stack);
    LOG.warn("{}", message, where);
    return message;
  }

  /** The JDK's frames say only that it waits. */
  private static String placeIn(StackTraceElement[] stack) {
    return Stream.concat(
            Arrays.stream(stack)
                .filter(frame -> !frame.getClassName().matches("(java|jdk|sun)\\..*")),
            Arrays.stream(stack))
        .findFirst()
        .map(String::valueOf)
        .orElse("an unknown place");
  }
}
