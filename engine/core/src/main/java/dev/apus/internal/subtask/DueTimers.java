package dev.apus.internal.subtask;

import dev.apus.internal.state.Slot;
import dev.apus.internal.state.TimerContent;
import dev.apus.internal.state.TimerKind;
import dev.apus.internal.store.Cells;
import dev.apus.time.TimeDomain;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the timer that fires next: by kind, then by time, then by key. */
final class DueTimers {
  /** The key whose first timer of a kind is due. */
  record Due(TimerKind kind, TimerContent timers) {}

  private final Map<TimerKind, Slot> slots = new EnumMap<>(TimerKind.class);
  private final Cells cells;

  DueTimers(List<Slot> all, Cells cells) {
    this.cells = cells;
    for (TimerKind kind : TimerKind.values()) {
      all.stream()
          .filter(slot -> slot.declaration.name().equals(kind.stateName()))
          .forEach(slot -> slots.put(kind, slot));
    }
  }

  @Nullable Due first(long watermark, long clock) {
    for (Map.Entry<TimerKind, Slot> entry : slots.entrySet()) {
      boolean inEventTime = entry.getKey().domain() == TimeDomain.EVENT_TIME;
      TimerContent timers =
          cells.firstTimerBefore(entry.getValue(), inEventTime ? watermark : clock + 1);
      if (timers != null) {
        return new Due(entry.getKey(), timers);
      }
    }
    return null;
  }

  /** The time of the first timer that the watermark has passed, or {@code Long.MAX_VALUE}. */
  long firstInEventTime(long watermark) {
    Due due = first(watermark, Long.MIN_VALUE);
    return due == null ? Long.MAX_VALUE : due.timers.earliest();
  }

  long noneInProcessingTimeBefore() {
    return slots.entrySet().stream()
        .filter(entry -> entry.getKey().domain() == TimeDomain.PROCESSING_TIME)
        .mapToLong(entry -> cells.noTimerBefore(entry.getValue()))
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
