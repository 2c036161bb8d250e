package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.util.ClockSteps;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.execution.commit.VisitProgress;
import dev.apus.internal.execution.step.KeyedCalls;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.model.graph.AbstractWiring;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The passes over a subtask's keys. Only the throttle here is not part of what replays. */
final class KeyVisits {
  private static final int STEPS_PER_SECOND = 20;

  private final AbstractWiring.@Nullable Schedule schedule;
  private VisitProgress progress = VisitProgress.NONE;
  private long throttledUntil;

  KeyVisits(AbstractWiring.@Nullable Schedule schedule) {
    this.schedule = schedule;
  }

  VisitProgress progress() {
    return progress;
  }

  void restore(VisitProgress stored) {
    progress = stored;
  }

  boolean isPeriodic() {
    return schedule != null;
  }

  boolean isUrgent() {
    return progress.urgent();
  }

  /** A periodic pass that is under way gives way, since this one covers it. */
  void beginUrgentPass() {
    progress = new VisitProgress(Optional.of(KeyCursor.START), true, progress.nextPassAt());
  }

  /** A pass that was planned by a clock that has since been set back is not waited for. */
  void bringForward(long now) {
    if (schedule != null
        && ClockSteps.isSetBack(progress.nextPassAt() - schedule.periodMillis(), now)) {
      progress = new VisitProgress(progress.cursor(), progress.urgent(), now);
    }
  }

  long dueAt() {
    if (schedule == null) {
      return Long.MAX_VALUE;
    }
    return progress.cursor().isPresent()
        ? throttledUntil
        : Math.max(throttledUntil, progress.nextPassAt());
  }

  /** How many keys to visit now, which the throttle then counts as visited. */
  int allowance(int limit, long now) {
    if (schedule == null || isUrgent()) {
      return limit;
    }
    int count = Math.min(limit, Math.max(1, schedule.keysPerSecond() / STEPS_PER_SECOND));
    throttledUntil = now + (long) Math.ceil(count * 1000.0 / schedule.keysPerSecond());
    return count;
  }

  void visit(KeyedCalls keys, int count, long clock) {
    boolean begins = schedule != null && progress.cursor().isEmpty();
    long nextPassAt =
        begins ? Times.plus(clock, requireNonNull(schedule).periodMillis()) : progress.nextPassAt();
    KeyCursor next = keys.visit(progress.cursor().orElse(KeyCursor.START), count);
    progress = new VisitProgress(Optional.ofNullable(next), next != null && isUrgent(), nextPassAt);
  }
}
