package dev.apus.kafka;

import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * What Kafka knows of one subtask's epochs. Each commits its mark as the offset of a group in the
 * topic of its first record.
 *
 * <p>Kafka forgets offsets by itself, so the lack of a mark says nothing. An epoch is therefore
 * staged only while its topic has a recent mark. If an earlier one is there after a crash, the
 * epoch was not committed. If none is, nobody can tell.
 */
final class MarkStore {
  private static final int EPOCH_BITS = 44;

  /** Half of the shortest time for which a broker can be set to keep offsets. */
  private static final long RECENT_NANOS = 30_000_000_000L;

  private final Clients clients;
  private final SinkContext context;
  private final String id;
  private final Map<String, Long> committedAt = new HashMap<>();
  private final Map<String, Mark> byTopic = new HashMap<>();
  private Mark latest = Mark.NONE;

  MarkStore(Clients clients, SinkContext context) {
    this(clients, context, String.valueOf(context.subtask()));
  }

  /** For a writer that is no subtask, and has this name in the place of a number. */
  MarkStore(Clients clients, SinkContext context, String writer) {
    this.clients = clients;
    this.context = context;
    id = String.join("-", "apus", context.job(), context.jobId(), context.step(), writer);
  }

  static Map<TopicPartition, OffsetAndMetadata> asOffsets(String topic, Mark mark) {
    return Map.of(
        new TopicPartition(topic, 0),
        new OffsetAndMetadata(
            (long) mark.generation() << EPOCH_BITS | mark.epoch(),
            "an epoch of Apus, not an offset"));
  }

  /** The transactional id and the group. It is the same in every generation, to fence the older. */
  String id() {
    return id;
  }

  /** The last epoch that Kafka or the journal knows to be committed. */
  Mark latest() {
    return latest;
  }

  /** Needs no fencing, so a copy of the job is stopped before it disturbs the original. */
  void checkIsNotAhead() throws InterruptedException {
    read(/* settled= */ false);
  }

  /** As {@link #checkIsNotAhead}, once the transaction that may be under way has ended. */
  void readSettled() throws InterruptedException {
    read(/* settled= */ true);
  }

  boolean isRecentIn(String topic) {
    long now = System.nanoTime();
    committedAt.values().removeIf(time -> now - time > RECENT_NANOS);
    return committedAt.containsKey(topic);
  }

  void noteCommitted(String topic, Mark mark, long nanoTime) {
    committedAt.put(topic, nanoTime);
    latest = mark;
  }

  /** Stops the job if the marks that were last read leave the fate of a staged epoch open. */
  void checkFateIsKnown(Mark staged, String topic) throws InterruptedException {
    if (!staged.isAfter(latest) || byTopic.containsKey(topic)) {
      return;
    }
    // This throws if the mark may only be hidden, for want of a right on its topic.
    try (KafkaAdmin topics = new KafkaAdmin(clients)) {
      topics.partitionCount(topic);
    }
    context.disagree(
        ("It cannot tell whether %s was committed, since %s has no mark in topic '%s'."
                + " Either the mark has expired, its group or topic was deleted, or this is another cluster.")
            .formatted(staged, place(), topic));
  }

  /**
   * Whether an epoch that was staged with no mark before it is shown not to be committed, by the
   * state of the last transaction or by an empty topic. Fencing wipes out the first.
   */
  boolean rulesOutCommit(String topic) throws InterruptedException {
    try (KafkaAdmin topics = new KafkaAdmin(clients)) {
      Optional<TransactionState> state = topics.transactionState(id);
      return state.isEmpty()
          ? topics.wasNeverWritten(topic)
          : !List.of(TransactionState.PREPARE_COMMIT, TransactionState.COMPLETE_COMMIT)
              .contains(state.get());
    }
  }

  private void read(boolean settled) throws InterruptedException {
    byTopic.clear();
    try (KafkaAdmin topics = new KafkaAdmin(clients)) {
      topics
          .groupOffsets(id, settled)
          .forEach((partition, offset) -> byTopic.put(partition.topic(), markOf(offset)));
    }
    // Marks expire oldest first, so one that is there should be the last.
    latest = byTopic.isEmpty() ? context.lastPublished() : Collections.max(byTopic.values());
    context.checkMark(latest, place());
  }

  private String place() {
    return "the group " + id + " of " + clients;
  }

  private static Mark markOf(long offset) {
    return new Mark((int) (offset >>> EPOCH_BITS), offset & ((1L << EPOCH_BITS) - 1));
  }
}
