package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.execution.state.TimerContent;
import dev.apus.internal.execution.store.CellStore;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.time.TimeDomain;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the timer that fires next: by kind, then by time, then by key. */
final class DueTimers {
  /** The key whose first timer of a kind is due. */
  record Due(TimerKind kind, Cell cell, long time) {}

  private record Kept(TimerKind kind, StateSlot slot) {}

  private final Kept[] kinds;
  private final @Nullable StateSlot held;
  private final CellStore cells;

  DueTimers(List<StateSlot> all, CellStore cells) {
    this.cells = cells;
    kinds =
        Stream.of(TimerKind.values())
            .filter(kind -> kind != TimerKind.HELD)
            .flatMap(kind -> slotOf(kind, all).map(slot -> new Kept(kind, slot)).stream())
            .toArray(Kept[]::new);
    held = slotOf(TimerKind.HELD, all).orElse(null);
  }

  @Nullable Due first(long watermark, long clock) {
    for (Kept kept : kinds) {
      if (kept.kind == TimerKind.CONTINUATION) {
        Cell cell = cells.firstTimerBefore(kept.slot, Long.MAX_VALUE);
        if (cell != null) {
          return new Due(kept.kind, cell, 0);
        }
        continue;
      }
      boolean inEventTime = kept.kind.domain() == TimeDomain.EVENT_TIME;
      Cell cell = cells.firstTimerBefore(kept.slot, inEventTime ? watermark : clock + 1);
      if (cell != null) {
        TimerContent timers = (TimerContent) requireNonNull(cell.content(kept.slot.index));
        return new Due(kept.kind, cell, timers.earliest());
      }
    }
    return null;
  }

  /** The first key that holds records for its table. */
  @Nullable Cell firstHolding() {
    return held == null ? null : cells.firstTimerBefore(held, Long.MAX_VALUE);
  }

  /**
   * The time of the first timer that the watermark has passed, or {@code Long.MAX_VALUE}. A
   * continuation is before all times.
   */
  long firstInEventTime(long watermark) {
    Due due = first(watermark, Long.MIN_VALUE);
    if (due == null) {
      return Long.MAX_VALUE;
    }
    return due.kind == TimerKind.CONTINUATION ? Long.MIN_VALUE : due.time;
  }

  long noneInProcessingTimeBefore() {
    return Stream.of(kinds)
        .filter(kept -> kept.kind.domain() == TimeDomain.PROCESSING_TIME)
        .mapToLong(kept -> cells.noTimerBefore(kept.slot))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private static Optional<StateSlot> slotOf(TimerKind kind, List<StateSlot> all) {
    return all.stream().filter(slot -> slot.descriptor.name().equals(kind.stateName())).findAny();
  }
}
