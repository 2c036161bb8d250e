package dev.apus.time;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Windows the slow and obvious way. */
final class BatchWindows {
  record Span(String key, long start, long end) {
    String show(Object value) {
      return key + " [" + start + "," + end + ") " + value;
    }
  }

  private BatchWindows() {}

  static Windows any(Random random) {
    Duration size = Duration.ofMillis(1 + random.nextInt(40));
    return switch (random.nextInt(4)) {
      case 0 -> Windows.sessions(Duration.ofMillis(1 + random.nextInt(12)));
      case 1 -> Windows.tumbling(size).shiftedBy(Duration.ofMillis(random.nextInt(99) - 49));
      default -> Windows.sliding(size, Duration.ofMillis(1 + random.nextInt(12)));
    };
  }

  static Map<Span, List<Event>> of(Windows windows, List<Event> events) {
    long size = windows.size().toMillis();
    List<Event> sorted =
        events.stream()
            .sorted(Comparator.comparing(Event::key).thenComparingLong(Event::time))
            .toList();
    Map<Span, List<Event>> all = new HashMap<>();
    Span session = new Span("", 0, 0);
    for (Event event : sorted) {
      if (windows.slide().isEmpty()) {
        boolean continues = session.key.equals(event.key()) && event.time() < session.end;
        List<Event> held = continues ? all.remove(session) : new ArrayList<>();
        session =
            new Span(event.key(), continues ? session.start : event.time(), event.time() + size);
        held.add(event);
        all.put(session, held);
        continue;
      }
      for (long start = event.time() - size + 1; start <= event.time(); start++) {
        if (Math.floorMod(start - windows.offset().toMillis(), windows.slide().get().toMillis())
            == 0) {
          all.computeIfAbsent(
                  new Span(event.key(), start, start + size), unused -> new ArrayList<>())
              .add(event);
        }
      }
    }
    return all;
  }
}
