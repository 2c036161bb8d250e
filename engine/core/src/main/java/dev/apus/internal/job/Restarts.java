package dev.apus.internal.job;

import dev.apus.sharding.Address;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** When a subtask that keeps failing is started again, and when it is given up. */
final class Restarts {
  static final int MAX_IN_A_ROW = 6;

  private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);
  private static final long FIRST_DELAY_MILLIS = 100;

  /** A subtask that has run this long is taken to have got over its trouble. */
  private static final long FORGIVEN_AFTER_MILLIS = 30_000;

  private record Streak(long nonce, int failures, long lastAt) {}

  private final Map<Address, Streak> streaks = new HashMap<>();
  private int total;

  /** When to start the subtask again; never, if that is of no use. */
  OptionalLong dueAt(Absence absence, long now) {
    if (absence.failure().isEmpty()) {
      return OptionalLong.of(now);
    }
    Failure failure = absence.failure().get();
    Streak streak = streaks.get(absence.of());
    boolean isNew = streak == null || streak.nonce != absence.nonce();
    if (streak == null || isNew) {
      boolean continues = streak != null && now - streak.lastAt < FORGIVEN_AFTER_MILLIS;
      streak =
          new Streak(absence.nonce(), streak != null && continues ? streak.failures + 1 : 1, now);
      streaks.put(absence.of(), streak);
    }
    if (failure.fatal() || streak.failures > MAX_IN_A_ROW) {
      return OptionalLong.empty();
    }
    if (isNew) {
      total++;
      LOG.warn("Restarting {}. {}", absence.of(), failure.message());
    }
    return OptionalLong.of(
        streak.lastAt + (streak.failures == 1 ? 0 : FIRST_DELAY_MILLIS << (streak.failures - 2)));
  }

  int total() {
    return total;
  }
}
