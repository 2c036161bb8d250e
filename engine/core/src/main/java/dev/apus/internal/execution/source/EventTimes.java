package dev.apus.internal.execution.source;

import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.column.TimeColumn;
import dev.apus.internal.execution.step.StepChain;
import dev.apus.internal.model.graph.DrivenWatermarks;
import dev.apus.internal.sharding.Watermark;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives the records of one read their event times and late marks. */
final class EventTimes {
  private static final Logger LOG = LoggerFactory.getLogger(EventTimes.class);
  private static final long QUIET_MILLIS = 60_000;

  private final Watermarks<Object> strategy;
  private final String step;
  private final StepChain chain;
  private final TimeColumn column;
  private final long trustedAheadMillis;
  private long quietUntil = Long.MIN_VALUE;

  /** The partition's greatest time, and the furthest that a record was behind it. */
  long latest;

  long largestDelay;

  EventTimes(Watermarks<Object> strategy, String step, StepChain chain, long trustedByDefault) {
    this.strategy = strategy;
    this.step = step;
    this.chain = chain;
    column = new TimeColumn(step, strategy, chain.causes());
    trustedAheadMillis =
        strategy.waitsForEnd()
            ? Long.MAX_VALUE
            : strategy.trustLimit().map(Duration::toMillis).orElse(trustedByDefault);
  }

  /** Stays short of the values that stand for the end of input and for no time. */
  static long watermark(long latest, Watermarks<?> strategy) {
    return strategy.waitsForEnd()
        ? Long.MIN_VALUE
        : Math.min(Times.plus(latest, -strategy.maxDelay().toMillis()), Watermark.UNTIMED - 1);
  }

  void begin(long latestBefore) {
    latest = latestBefore;
    largestDelay = 0;
  }

  /** Raises the partition's greatest time to what gives the watermark that its source wants. */
  void follow(DrivenWatermarks source, String partition) {
    long reached = watermark(latest, strategy);
    long wanted = source.watermarkAfter(partition, reached);
    if (wanted > reached) {
      latest = Times.plus(wanted, strategy.maxDelay().toMillis());
    }
  }

  void assign(RecordColumns records, long clock) {
    RecordMetadata causes = chain.causes();
    long maxDelay = strategy.maxDelay().toMillis();
    long horizon =
        strategy
            .futureLimit()
            .map(ahead -> Times.plus(clock, ahead.toMillis()))
            .orElse(Long.MAX_VALUE);
    long trusted = Times.plus(clock, trustedAheadMillis);
    long[] times = column.of(records);
    int kept = 0;
    for (int i = 0; i < records.size; i++) {
      long time = Math.max(RecordMetadata.NO_TIME + 1, times[i]);
      if (time > horizon) {
        String id = records.id(i);
        String reason = "its time, " + Instant.ofEpochMilli(time) + ", is too far in the future";
        chain
            .head()
            .failures
            .deadLetter(records.causes[i], reason, Display.of(records.value(i)), () -> id);
        continue;
      }
      // The outputs of one record may differ in time, so each after the first needs its own row.
      int row =
          causes.time(records.causes[i]) == RecordMetadata.NO_TIME
              ? records.causes[i]
              : causes.copy(records.causes[i]);
      long delay = time >= latest ? 0 : Times.plus(latest, -time);
      causes.setTime(row, time);
      causes.setLate(row, delay > maxDelay);
      largestDelay = Math.max(largestDelay, delay);
      if (time <= trusted) {
        latest = Math.max(latest, time);
      } else if (clock >= quietUntil) {
        warnOfDistrusted(row, time, clock);
      }
      records.causes[i] = row;
      if (kept != i) {
        records.move(i, kept);
      }
      kept++;
    }
    records.truncate(kept);
  }

  private void warnOfDistrusted(int cause, long time, long clock) {
    quietUntil = clock + QUIET_MILLIS;
    LOG.warn(
        "The time of {}, {}, is too far ahead of the clock to move the watermark of source '{}'."
            + " If such times are right, allow for them with Watermarks.trustingUpTo.",
        chain.causes().describe(cause),
        Instant.ofEpochMilli(time),
        step);
  }
}
