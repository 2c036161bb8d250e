package dev.apus.kafka;

import dev.apus.codec.Codec;

/**
 * A place in a partition of a topic.
 *
 * @param topicId tells the topic from a later one of its name
 * @param next the offset to read next
 * @param end the offset before which a bounded source stops
 */
public record KafkaPosition(String topicId, long next, long end) {
  static final long NO_END = Long.MAX_VALUE;
  static final Codec<KafkaPosition> CODEC = Codec.ofRecord(KafkaPosition.class);
}
