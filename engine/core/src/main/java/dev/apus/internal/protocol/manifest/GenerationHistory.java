package dev.apus.internal.protocol.manifest;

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
public record GenerationHistory(long retentionMillis, long since, List<Past> past) {
  static final GenerationHistory NONE = new GenerationHistory(0, 0, List.of());
  static final Codec<GenerationHistory> CODEC =
      Codec.ofRecord(
          GenerationHistory.class,
          Map.of(
              "past", Codec.listOf(Codec.ofRecord(Past.class, Map.of("layout", JobLayout.CODEC)))));

  /** A generation, and when the next took its place. */
  public record Past(JobLayout layout, long until) {}

  public boolean isKept() {
    return retentionMillis > 0;
  }

  GenerationHistory with(JobLayout replaced, long now) {
    return new GenerationHistory(
        retentionMillis,
        since,
        Stream.concat(past.stream(), Stream.of(new Past(replaced, now))).toList());
  }

  /** What is left of this under a retention. If none is given, the last one holds. */
  GenerationHistory retaining(Optional<Duration> retention, long now) {
    long millis = retention.map(Duration::toMillis).orElse(retentionMillis);
    if (millis == 0) {
      return NONE;
    }
    if (!isKept()) {
      return new GenerationHistory(millis, now, List.of());
    }
    int expired = (int) past.stream().takeWhile(old -> old.until + millis <= now).count();
    return new GenerationHistory(
        millis,
        expired == 0 ? since : past.get(expired - 1).until,
        List.copyOf(past.subList(expired, past.size())));
  }

  public long nextExpiryAt() {
    return past.isEmpty() ? Long.MAX_VALUE : past.get(0).until + retentionMillis;
  }

  List<String> ledgerIds(String job) {
    return past.stream().flatMap(old -> old.layout.ledgerIds(job).stream()).toList();
  }
}
