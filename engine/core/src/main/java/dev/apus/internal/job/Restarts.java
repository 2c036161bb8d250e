package dev.apus.internal.job;

import dev.apus.sharding.Address;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** When a subtask that keeps failing is started again, and when it is given up. */
final class Restarts {
  private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);
  private static final int MAX_IN_A_ROW = 6;
  private static final long FIRST_DELAY_MILLIS = 100;

  /** Far longer than any time-out, so that a failure that is slow to come is still counted. */
  private static final long FORGIVEN_AFTER_MILLIS = 15 * 60_000;

  /** Failures with no more work done between them. */
  private record Streak(long nonce, int failures, long lastAt, long workDone) {}

  private final Map<Address, Streak> streaks = new HashMap<>();
  private int total;

  /**
   * When to start the subtask again; never, if that is of no use.
   *
   * @param workDone a number that rises as the subtask gets on
   */
  OptionalLong dueAt(Absence absence, long workDone, long now) {
    if (absence.failure().isEmpty()) {
      return OptionalLong.of(now);
    }
    Failure failure = absence.failure().get();
    Streak streak =
        streaks.getOrDefault(absence.of(), new Streak(~absence.nonce(), 0, now, workDone));
    boolean isNew = streak.nonce != absence.nonce();
    if (isNew) {
      boolean continues =
          workDone <= streak.workDone && now - streak.lastAt < FORGIVEN_AFTER_MILLIS;
      streak =
          new Streak(
              absence.nonce(),
              continues ? streak.failures + 1 : 1,
              now,
              Math.max(workDone, streak.workDone));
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
