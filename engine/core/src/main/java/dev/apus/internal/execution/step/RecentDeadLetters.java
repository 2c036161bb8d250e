package dev.apus.internal.execution.step;

import dev.apus.BadRecord;
import dev.apus.JobStatus.Rejection;
import dev.apus.internal.execution.column.RecordColumns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A subtask's latest dead letters, for people to see. */
public final class RecentDeadLetters {
  public static final int MAX = 20;

  private final List<Rejection> latest = new ArrayList<>();

  void note(RecordColumns deadLetters, long clock) {
    for (int i = Math.max(0, deadLetters.size - MAX); i < deadLetters.size; i++) {
      add(new Rejection(Instant.ofEpochMilli(clock), (BadRecord) deadLetters.value(i)));
    }
  }

  /** The newest first. */
  public List<Rejection> latest() {
    return List.copyOf(latest);
  }

  /** A read that is made again keeps its clock reading, and a relay's lanes each have their own. */
  private void add(Rejection rejection) {
    if (latest.contains(rejection)) {
      return;
    }
    int place = 0;
    while (place < latest.size() && latest.get(place).time().isAfter(rejection.time())) {
      place++;
    }
    latest.add(place, rejection);
    if (latest.size() > MAX) {
      latest.remove(MAX);
    }
  }
}
