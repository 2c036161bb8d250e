package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.execution.state.TimerContent;
import dev.apus.internal.execution.store.CellStore;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.time.TimeDomain;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the timer that fires next: by kind, then by time, then by key. */
final class DueTimers {
  /** The key whose first timer of a kind is due. */
  record Due(TimerKind kind, Cell cell, long time) {}

  private record Kept(TimerKind kind, StateSlot slot) {}

  private final Kept[] kinds;
  private final CellStore cells;

  DueTimers(List<StateSlot> all, CellStore cells) {
    this.cells = cells;
    kinds =
        Stream.of(TimerKind.values())
            .flatMap(
                kind ->
                    all.stream()
                        .filter(slot -> slot.descriptor.name().equals(kind.stateName()))
                        .map(slot -> new Kept(kind, slot)))
            .toArray(Kept[]::new);
  }

  @Nullable Due first(long watermark, long clock) {
    for (Kept kept : kinds) {
      boolean inEventTime = kept.kind.domain() == TimeDomain.EVENT_TIME;
      Cell cell = cells.firstTimerBefore(kept.slot, inEventTime ? watermark : clock + 1);
      if (cell != null) {
        TimerContent timers = (TimerContent) requireNonNull(cell.content(kept.slot.index));
        return new Due(kept.kind, cell, timers.earliest());
      }
    }
    return null;
  }

  /** The time of the first timer that the watermark has passed, or {@code Long.MAX_VALUE}. */
  long firstInEventTime(long watermark) {
    Due due = first(watermark, Long.MIN_VALUE);
    return due == null ? Long.MAX_VALUE : due.time;
  }

  long noneInProcessingTimeBefore() {
    return Stream.of(kinds)
        .filter(kept -> kept.kind.domain() == TimeDomain.PROCESSING_TIME)
        .mapToLong(kept -> cells.noTimerBefore(kept.slot))
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
