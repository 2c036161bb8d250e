package dev.apus.internal.protocol.coordinator;

import dev.apus.JobStatus;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.execution.failure.UnansweredCall;
import dev.apus.internal.sharding.Address;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** When a subtask that keeps failing is started again or given up, and which outages there are. */
final class RestartTracker {
  private static final Logger LOG = LoggerFactory.getLogger(RestartTracker.class);
  private static final int MAX_IN_A_ROW = 6;
  private static final long FIRST_DELAY_MILLIS = 100;

  /** Far longer than any time-out, so that a failure that is slow to come is still counted. */
  private static final long FORGIVEN_AFTER_MILLIS = 15 * 60_000;

  /** An outage that all subtasks of a step meet, or that comes and goes, is logged once in this. */
  private static final long QUIET_MILLIS = 60_000;

  /**
   * Failures with no more work done between them. Retryable failures and unanswered calls lead to
   * giving up.
   */
  private static final class Streak {
    long nonce;
    int retries;
    int outageTries;
    long lastAt;
    long workDone;
    boolean outageIsCounted;
    boolean isSilent;
    long silentSince;

    Streak(long nonce) {
      this.nonce = nonce;
    }

    void add(long newNonce, FailureReport.Outlook outlook, long newWorkDone, long now) {
      boolean staysSilent =
          outlook == FailureReport.Outlook.SILENCE && isSilent && newWorkDone <= workDone;
      silentSince = staysSilent ? silentSince : now;
      isSilent = outlook == FailureReport.Outlook.SILENCE;
      if (newWorkDone > workDone || now - lastAt >= FORGIVEN_AFTER_MILLIS) {
        retries = 0;
        outageTries = 0;
      }
      if (outlook.isWaitedFor()) {
        outageTries++;
      } else {
        retries++;
      }
      nonce = newNonce;
      lastAt = now;
      workDone = Math.max(workDone, newWorkDone);
    }
  }

  private final Map<Address, Streak> streaks = new HashMap<>();
  private final Map<Address, String> outages = new HashMap<>();
  private final Map<String, Long> quietUntil = new HashMap<>();
  private int total;
  private Optional<JobStatus.Failure> last = Optional.empty();

  /**
   * When to start the subtask again; never, if that is of no use.
   *
   * @param workDone a number that rises as the subtask gets on
   */
  OptionalLong dueAt(SubtaskDown down, long workDone, long now) {
    if (down.failure().isEmpty()) {
      return OptionalLong.of(now);
    }
    FailureReport failure = down.failure().get();
    boolean isOutage = failure.outlook().isWaitedFor();
    Streak streak = streaks.computeIfAbsent(down.of(), unused -> new Streak(~down.nonce()));
    boolean isNew = streak.nonce != down.nonce();
    if (isNew) {
      streak.add(down.nonce(), failure.outlook(), workDone, now);
    }
    boolean isSilentForTooLong =
        failure.outlook() == FailureReport.Outlook.SILENCE
            && now - streak.silentSince >= UnansweredCall.PATIENCE.toMillis();
    if (failure.fatal() || streak.retries > MAX_IN_A_ROW || isSilentForTooLong) {
      return OptionalLong.empty();
    }
    // An outage counts once, however long it lasts.
    if (isNew && !(isOutage && streak.outageIsCounted)) {
      streak.outageIsCounted |= isOutage;
      String message =
          "Restarting %s in job '%s'. %s".formatted(down.of(), down.of().job(), failure.message());
      count(message, now);
      if (isOutage) {
        waits(down.of(), failure.message(), now);
      } else {
        LOG.warn("{}", message);
      }
    }
    int doublings = Math.min(isOutage ? streak.outageTries : streak.retries, MAX_IN_A_ROW + 1) - 2;
    return OptionalLong.of(streak.lastAt + (doublings < 0 ? 0 : FIRST_DELAY_MILLIS << doublings));
  }

  /** Counts a sink's writer that was replaced in place. An outage has been logged already. */
  void recovered(Address subtask, String reason, long now) {
    String message =
        "Restarted the sink of %s in job '%s'. %s".formatted(subtask, subtask.job(), reason);
    count(message, now);
    if (!outages.containsKey(subtask)) {
      LOG.warn("{}", message);
    }
  }

  /** Notes an outage, which lasts until the subtask has {@linkplain #gotOn got on}. */
  void waits(Address subtask, String reason, long now) {
    if (outages.putIfAbsent(subtask, reason) == null
        && now >= quietUntil.getOrDefault(subtask.computation(), Long.MIN_VALUE)) {
      quietUntil.put(subtask.computation(), now + QUIET_MILLIS);
      LOG.warn("Job '{}' waits for an outage to end. {}", subtask.job(), reason);
    }
  }

  /** Notes that a subtask has recovered and worked, so that what it waited for is back. */
  void gotOn(Address subtask) {
    Streak streak = streaks.get(subtask);
    if (outages.remove(subtask) != null && streak != null) {
      // The pause shrinks, but stays: a writer may open each time, and fail at its first write.
      streak.outageTries = Math.min(streak.outageTries, MAX_IN_A_ROW / 2);
      streak.outageIsCounted = false;
      streak.isSilent = false;
    }
  }

  /** For when the clock has been set back, which would lengthen each pause by as much. */
  void restartPauses(long now) {
    streaks.values().forEach(streak -> streak.lastAt = now);
  }

  List<String> outages() {
    return outages.values().stream().distinct().sorted().toList();
  }

  Optional<JobStatus.Failure> last() {
    return last;
  }

  int total() {
    return total;
  }

  private void count(String message, long now) {
    total++;
    last = Optional.of(new JobStatus.Failure(Instant.ofEpochMilli(now), message));
  }
}
