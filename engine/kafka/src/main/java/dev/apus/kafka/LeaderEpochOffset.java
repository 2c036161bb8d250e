package dev.apus.kafka;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * How much of a partition's log a job relies on. If that leader's epoch turns out to end sooner,
 * the log was truncated. A reader may be further on, past markers and aborted records.
 *
 * @param end the offset after the last record that was read, or where the job began
 */
record LeaderEpochOffset(long end, Optional<Integer> leaderEpoch) {
  static LeaderEpochOffset upTo(long end) {
    return new LeaderEpochOffset(end, Optional.empty());
  }

  static LeaderEpochOffset through(ConsumerRecord<?, ?> record) {
    return new LeaderEpochOffset(record.offset() + 1, record.leaderEpoch());
  }

  /** Whether a later leader wrote this record, in the place of one that was seen. */
  boolean isOverwrittenBy(ConsumerRecord<?, ?> record) {
    return record.offset() < end
        && leaderEpoch.filter(epoch -> record.leaderEpoch().orElse(epoch) > epoch).isPresent();
  }
}
