package dev.apus.internal.source;

import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.Times;
import dev.apus.internal.step.Causes;
import dev.apus.internal.step.Chain;
import dev.apus.internal.step.Records;
import dev.apus.internal.step.Setback;
import dev.apus.internal.text.Shown;
import dev.apus.time.Watermarks;
import java.time.Instant;

/** Gives the records of one read their event times and late marks. */
final class EventTimes {
  private final Watermarks<Object> strategy;
  private final String step;
  private final Chain chain;

  /** The partition's greatest time, and the furthest that a record was behind it. */
  long latest;

  long largestDelay;

  EventTimes(Watermarks<Object> strategy, String step, Chain chain) {
    this.strategy = strategy;
    this.step = step;
    this.chain = chain;
  }

  /** Stays short of the values that stand for the end of input and for no time. */
  static long watermark(long latest, Watermarks<?> strategy) {
    return Math.min(Times.plus(latest, -strategy.maxDelay().toMillis()), Watermark.UNTIMED - 1);
  }

  void assign(Records records, long latestBefore, long clock) {
    Causes causes = chain.causes();
    long maxDelay = strategy.maxDelay().toMillis();
    long horizon =
        strategy
            .futureLimit()
            .map(ahead -> Times.plus(clock, ahead.toMillis()))
            .orElse(Long.MAX_VALUE);
    latest = latestBefore;
    largestDelay = 0;
    int kept = 0;
    for (int i = 0; i < records.size; i++) {
      long time = timeOf(records, i);
      if (time > horizon) {
        String id = records.id(i);
        String reason = "its time, " + Instant.ofEpochMilli(time) + ", is too far in the future";
        chain
            .head()
            .failures
            .bury(records.causes[i], reason, Shown.of(records.values[i]), () -> id);
        continue;
      }
      // The outputs of one record may differ in time, so each after the first needs its own row.
      int row =
          causes.time(records.causes[i]) == Causes.NO_TIME
              ? records.causes[i]
              : causes.copy(records.causes[i]);
      long delay = time >= latest ? 0 : Times.plus(latest, -time);
      causes.setTime(row, time);
      causes.setLate(row, delay > maxDelay);
      largestDelay = Math.max(largestDelay, delay);
      latest = Math.max(latest, time);
      records.causes[i] = row;
      if (kept != i) {
        records.move(i, kept);
      }
      kept++;
    }
    records.truncate(kept);
  }

  private long timeOf(Records records, int index) {
    try {
      return Math.max(Causes.NO_TIME + 1, strategy.timeOf(records.values[index]));
    } catch (RuntimeException e) {
      throw Setback.outageOrFailure(
          "Source '%s' could not take the time of %s"
              .formatted(step, chain.causes().describe(records.causes[index])),
          e,
          "Correct the function that the watermarks are given.");
    }
  }
}
