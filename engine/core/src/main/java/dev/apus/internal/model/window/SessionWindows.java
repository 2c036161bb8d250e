package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.internal.model.state.Timeline;
import dev.apus.time.TimeDomain;
import dev.apus.time.Window;

/** Session windows. Each record opens one, which joins all those that it overlaps. */
final class SessionWindows<T, V> extends TimeWindows<T, V> {
  private final long gap;
  private final Timeline<Long> startByEnd;

  SessionWindows(
      KeyedContext<?> context,
      WindowPolicy policy,
      WindowContents<T, V> contents,
      Results<V> results) {
    super(context, policy, contents, results);
    gap = policy.windows().size().toMillis();
    startByEnd = context.register(Timeline.of("sessions", Codec.LONG));
  }

  @Override
  boolean add(long time, T record) throws Exception {
    long start = time;
    long end = time + gap;
    long first = startByEnd.firstFrom(time + 1);
    // Sessions do not overlap, so one that covers the record's own is the only one that it meets.
    long firstStart = first == Timeline.NONE ? Long.MAX_VALUE : startByEnd.at(first);
    if (firstStart <= start && first >= end && !hasClosed(first)) {
      addToSession(firstStart, first, time, record);
      return true;
    }
    for (long other = first;
        other != Timeline.NONE && startByEnd.at(other) < time + gap;
        other = startByEnd.firstFrom(other + 1)) {
      start = Math.min(start, startByEnd.at(other));
      end = Math.max(end, other);
    }
    if (takesLate && hasExpired(end)) {
      return false;
    }
    for (long other = first; other <= end; other = startByEnd.firstFrom(other)) {
      forget(other);
    }
    startByEnd.put(end, start);
    addToSession(start, end, time, record);
    if (hasClosed(end)) {
      fire(start, end, Window.Firing.LATE);
    } else {
      awaitClosing(end);
    }
    if (lateness > 0) {
      awaitClosing(end + lateness);
    }
    return true;
  }

  @Override
  void close(long end) throws Exception {
    Long start = startByEnd.get(end);
    if (start != null && !fireOnTime(start, end)) {
      return;
    }
    for (long old = startByEnd.firstFrom(Long.MIN_VALUE);
        old <= end - lateness;
        old = startByEnd.firstFrom(old)) {
      startByEnd.remove(old);
      contents.dropBefore(old);
    }
  }

  @Override
  void fireThoseOpenAt(long watermark) throws Exception {
    for (long end = startByEnd.firstFrom(watermark + 1);
        end != Timeline.NONE;
        end = startByEnd.firstFrom(end + 1)) {
      fire(startByEnd.at(end), end, Window.Firing.EARLY);
    }
  }

  /** A session has one pane, and more only if it was made from several. */
  private void addToSession(long start, long end, long time, T record) {
    long pane = contents.firstFrom(start);
    contents.add(pane < end ? pane : time, time, record);
  }

  private void forget(long end) {
    startByEnd.remove(end);
    // With lateness, the timer may also be the one at which another session expires.
    if (lateness == 0) {
      timers.cancel(TimeDomain.EVENT_TIME, end - 1);
    }
  }
}
