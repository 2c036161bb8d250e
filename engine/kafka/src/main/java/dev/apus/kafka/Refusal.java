package dev.apus.kafka;

import org.jspecify.annotations.Nullable;

/**
 * Why Kafka does not take one of an epoch's records.
 *
 * @param index the record's place in the epoch
 * @param reason follows the words "A record"
 */
record Refusal(int index, Kind kind, String reason, @Nullable Throwable cause) {
  /** What is at fault. Only a flaw is the record's own: the others would hit all records alike. */
  enum Kind {
    FLAW,
    NO_TOPIC,
    NO_RIGHT
  }
}
