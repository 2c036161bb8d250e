package dev.apus.kafka;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in a partition of a topic. Only a {@link KafkaSource} can look inside it. */
public final class KafkaPosition {
  static final long NO_END = Long.MAX_VALUE;
  static final Codec<KafkaPosition> CODEC =
      Codec.ofRecord(Offsets.class).asImmutable(KafkaPosition::of, KafkaPosition::toOffsets);

  private static final Pattern WITH_EPOCH =
      Pattern.compile("(?<topicId>[^/]*)/(?<epoch>\\d{1,10})/(?<offset>\\d{1,19})");

  /**
   * The stored form. A job that is not drained refuses another schema, so a leader epoch that is
   * known follows the topic's id, as in {@code ID/EPOCH/OFFSET}.
   */
  private record Offsets(String topicId, long next, long end) {}

  private final String topicId;
  private final long next;
  private final long end;
  private final LeaderEpochOffset seen;

  KafkaPosition(String topicId, long next, long end, LeaderEpochOffset seen) {
    if (next < 0 || end < 0) {
      throw new CodecException("Damaged data: a position in Kafka has a negative offset");
    }
    this.topicId = topicId;
    this.next = next;
    this.end = end;
    this.seen = seen;
  }

  /** Tells the topic from a later one of its name. */
  String topicId() {
    return topicId;
  }

  /** The offset to read next. */
  long next() {
    return next;
  }

  /** The offset before which a bounded source stops. */
  long end() {
    return end;
  }

  LeaderEpochOffset seen() {
    return seen;
  }

  @Override
  public String toString() {
    return "offset " + next;
  }

  private static KafkaPosition of(Offsets stored) {
    Matcher parts = WITH_EPOCH.matcher(stored.topicId);
    if (!parts.matches()) {
      return new KafkaPosition(
          stored.topicId, stored.next, stored.end, LeaderEpochOffset.upTo(stored.next));
    }
    try {
      LeaderEpochOffset seen =
          new LeaderEpochOffset(
              Long.parseLong(parts.group("offset")),
              Optional.of(Integer.valueOf(parts.group("epoch"))));
      return new KafkaPosition(parts.group("topicId"), stored.next, stored.end, seen);
    } catch (NumberFormatException e) {
      throw new CodecException("Damaged data: a position in Kafka has a number out of range");
    }
  }

  private Offsets toOffsets() {
    String suffix = seen.leaderEpoch().map(epoch -> "/" + epoch + "/" + seen.end()).orElse("");
    return new Offsets(topicId + suffix, next, end);
  }
}
