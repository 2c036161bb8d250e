package dev.apus.internal.protocol.coordinator;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.sharding.Address;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** The subtasks in whose slots nothing runs, until each is due to be started. */
final class DownSubtasks {
  private final RestartTracker restarts;
  private final Map<Address, SubtaskDown> downs = new LinkedHashMap<>();

  DownSubtasks(RestartTracker restarts) {
    this.restarts = restarts;
  }

  void add(SubtaskDown down) {
    downs.put(down.of(), down);
  }

  void clear() {
    downs.clear();
  }

  /** Returns when to be called again. It stops at a subtask that is to be given up. */
  long startDue(
      SubtaskTracker subtasks,
      long now,
      Consumer<SubtaskDown> start,
      Consumer<FailureReport> giveUp) {
    long next = Long.MAX_VALUE;
    for (SubtaskDown down : List.copyOf(downs.values())) {
      OptionalLong dueAt = restarts.dueAt(down, subtasks.workDoneBy(down.of()), now);
      if (dueAt.isEmpty()) {
        giveUp.accept(down.failure().orElseThrow());
        return Long.MAX_VALUE;
      }
      if (dueAt.getAsLong() > now) {
        next = Math.min(next, dueAt.getAsLong());
      } else {
        downs.remove(down.of());
        start.accept(down);
      }
    }
    return next;
  }
}
