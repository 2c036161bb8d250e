package dev.apus.internal.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.time.TimeDomain;
import dev.apus.time.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Session windows. Each record opens one, which joins all those that it overlaps. */
final class Sessions<T, V> extends TimeWindows<T, V> {
  private final long gap;
  private final MapState<Long, Long> startByEnd;

  Sessions(
      KeyedContext<?> context, WindowPolicy policy, Contents<T, V> contents, Results<V> results) {
    super(context, policy, contents, results);
    gap = policy.windows().size().toMillis();
    startByEnd = context.register(States.map("sessions", OrderedKeys.TIME, Codec.LONG));
  }

  @Override
  boolean add(long time, T record) throws Exception {
    List<Map.Entry<Long, Long>> overlapped = overlapping(time, time + gap);
    long start = overlapped.isEmpty() ? time : Math.min(time, overlapped.get(0).getValue());
    long end =
        overlapped.isEmpty()
            ? time + gap
            : Math.max(time + gap, overlapped.get(overlapped.size() - 1).getKey());
    if (takesLate && hasExpired(end)) {
      return false;
    }
    overlapped.forEach(session -> forget(session.getKey()));
    startByEnd.put(end, start);
    // A session has one pane, and more only if it was made from several.
    contents.add(overlapped.isEmpty() ? time : contents.firstFrom(start), time, record);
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
    Optional<Long> start = startByEnd.get(end);
    if (start.isPresent()) {
      fire(start.get(), end, Window.Firing.ON_TIME);
    }
    for (Map.Entry<Long, Long> expired : startByEnd.entries(Long.MIN_VALUE, end - lateness + 1)) {
      startByEnd.remove(expired.getKey());
      contents.dropBefore(expired.getKey());
    }
  }

  @Override
  void fireThoseOpenAt(long watermark) throws Exception {
    for (Map.Entry<Long, Long> session : startByEnd.entries(watermark + 1, Long.MAX_VALUE)) {
      fire(session.getValue(), session.getKey(), Window.Firing.EARLY);
    }
  }

  private List<Map.Entry<Long, Long>> overlapping(long start, long end) {
    List<Map.Entry<Long, Long>> found = new ArrayList<>(2);
    for (Optional<Map.Entry<Long, Long>> next = startByEnd.ceiling(start + 1);
        next.isPresent() && next.get().getValue() < end;
        next = startByEnd.ceiling(next.get().getKey() + 1)) {
      found.add(next.get());
    }
    return found;
  }

  private void forget(long end) {
    startByEnd.remove(end);
    // With lateness, the timer may also be the one at which another session expires.
    if (lateness == 0) {
      timers.cancel(TimeDomain.EVENT_TIME, end - 1);
    }
  }
}
