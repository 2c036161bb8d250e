package dev.apus.internal.job;

import dev.apus.codec.Codec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a manifest keeps of a job's past.
 *
 * @param retentionMillis 0 if no history is kept
 * @param since the time before which nothing is offered
 * @param past the earlier generations whose ledgers are kept, oldest first
 */
public record History(long retentionMillis, long since, List<Past> past) {
  static final History NONE = new History(0, 0, List.of());
  static final Codec<History> CODEC =
      Codec.ofRecord(
          History.class,
          Map.of("past", Codec.listOf(Codec.ofRecord(Past.class, Map.of("layout", Layout.CODEC)))));

  /** A generation, and when the next took its place. */
  public record Past(Layout layout, long until) {}

  boolean isKept() {
    return retentionMillis > 0;
  }

  History with(Layout replaced, long now) {
    return new History(
        retentionMillis,
        since,
        Stream.concat(past.stream(), Stream.of(new Past(replaced, now))).toList());
  }

  /** What is left of this under a retention. If none is given, the last one holds. */
  History retaining(Optional<Duration> retention, long now) {
    long millis = retention.map(Duration::toMillis).orElse(retentionMillis);
    if (millis == 0) {
      return NONE;
    }
    if (!isKept()) {
      return new History(millis, now, List.of());
    }
    int expired = (int) past.stream().takeWhile(old -> old.until + millis <= now).count();
    return new History(
        millis,
        expired == 0 ? since : past.get(expired - 1).until,
        List.copyOf(past.subList(expired, past.size())));
  }

  long nextExpiryAt() {
    return past.isEmpty() ? Long.MAX_VALUE : past.get(0).until + retentionMillis;
  }

  List<String> ledgerIds(String job) {
    return past.stream().flatMap(old -> old.layout.ledgerIds(job).stream()).toList();
  }
}
