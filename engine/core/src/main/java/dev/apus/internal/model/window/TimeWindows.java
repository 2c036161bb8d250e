package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Timer;
import dev.apus.function.Timers;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.contracts.util.WindowLimits;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import dev.apus.time.Window;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What all windows in event time share: the rule for late records, firing, and early results. */
public abstract sealed class TimeWindows<T, V> permits GridWindows, SessionWindows {
  /** Takes what a window holds when it fires. */
  public interface Results<V> {
    void accept(Window window, V content) throws Exception;

    /** Whether a window that has just fired on time has to fire again before it is dropped. */
    default boolean hasMoreOf(long windowEnd) {
      return false;
    }
  }

  final KeyedContext<?> context;
  final Timers timers;
  final WindowContents<T, V> contents;
  final boolean takesLate;
  final long lateness;
  private final long earlyMillis;
  private final @Nullable ValueState<Long> earlyAt;
  private final Results<V> results;

  TimeWindows(
      KeyedContext<?> context,
      WindowPolicy policy,
      WindowContents<T, V> contents,
      Results<V> results) {
    this.context = context;
    this.contents = contents;
    this.results = results;
    timers = context.timers();
    takesLate = policy.lateness().isPresent();
    lateness = policy.lateness().orElse(0);
    earlyMillis = policy.earlyMillis();
    earlyAt = earlyMillis > 0 ? context.register(States.value("early-at", Codec.LONG)) : null;
    context.requireEventTime();
    context.onTimer(this::onTimer);
  }

  /** The event time of a window's results. */
  public static long timeOf(Window window) {
    return window.end().toEpochMilli() - 1;
  }

  /** Returns false if the record is too late to be taken. */
  public final boolean take(T record) throws Exception {
    long time = context.eventTime();
    if (!WindowLimits.isWithinHorizon(time)
        || (!takesLate && context.isLate())
        || !add(time, record)) {
      return false;
    }
    // A record between two hopping windows leaves nothing that would ever cancel the timer.
    if (earlyAt != null && earlyAt.get().isEmpty() && !holdsNothing()) {
      earlyAt.set(context.now() + earlyMillis);
      timers.set(TimeDomain.PROCESSING_TIME, context.now() + earlyMillis);
    }
    return true;
  }

  abstract boolean add(long time, T record) throws Exception;

  /** Fires the window that ends here, if there is one, and drops those that have expired. */
  abstract void close(long end) throws Exception;

  abstract void fireThoseOpenAt(long watermark) throws Exception;

  final boolean hasClosed(long end) {
    return end <= context.watermark();
  }

  final boolean hasExpired(long end) {
    return hasClosed(end + lateness);
  }

  /** Has {@link #close} called when the watermark reaches a time. */
  final void awaitClosing(long end) {
    NoInline.run(() -> timers.set(TimeDomain.EVENT_TIME, end - 1));
  }

  final void fire(long start, long end, Window.Firing firing) throws Exception {
    Optional<V> content = NoInline.call(() -> contents.read(start, end));
    if (content.isPresent()) {
      Window window = new Window(Instant.ofEpochMilli(start), Instant.ofEpochMilli(end), firing);
      NoInline.run(() -> results.accept(window, content.get()));
    }
  }

  /** Returns false if the window has more to give, in which case it is closed again. */
  final boolean fireOnTime(long start, long end) throws Exception {
    fire(start, end, Window.Firing.ON_TIME);
    boolean hasMore = results.hasMoreOf(end);
    if (hasMore) {
      awaitClosing(end);
    }
    return !hasMore;
  }

  private boolean holdsNothing() {
    return contents.firstFrom(Long.MIN_VALUE) == Long.MAX_VALUE;
  }

  private void onTimer(Timer timer) throws Exception {
    boolean early = timer.domain() == TimeDomain.PROCESSING_TIME;
    if (early) {
      fireThoseOpenAt(
          Math.max(-WindowLimits.HORIZON, Math.min(WindowLimits.HORIZON, context.watermark())));
    } else {
      close(timer.time() + 1);
    }
    if (earlyAt != null && (early || holdsNothing())) {
      earlyAt.get().ifPresent(time -> timers.cancel(TimeDomain.PROCESSING_TIME, time));
      earlyAt.clear();
    }
  }
}
