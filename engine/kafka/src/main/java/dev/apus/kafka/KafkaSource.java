package dev.apus.kafka;

import dev.apus.connector.Source;
import dev.apus.connector.SourceContext;
import dev.apus.connector.SourceReader;
import dev.apus.connector.UnavailableException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The committed records of topics. A partition's name is {@code topic-number}, and an offset is
 * Kafka's. Partitions that are added later are found, and read from their start. It is immutable.
 */
public final class KafkaSource<T> extends PlannedSource<T> {
  /**
   * The offsets, both inclusive, that Kafka deleted before they were read, or truncated afterwards.
   */
  public record Gap(String partition, long first, long last) {}

  KafkaSource(SourcePlan<T> plan) {
    super(plan);
  }

  /** Has a new job pass over the records that are there. By default it reads them all. */
  public KafkaSource<T> fromEnd() {
    return new KafkaSource<>(plan.from(OffsetSpec.latest()));
  }

  /** Has a new job begin each partition at its first record with this timestamp or a later one. */
  public KafkaSource<T> since(Instant time) {
    return new KafkaSource<>(plan.from(OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli()))));
  }

  /** Ends with the records that were committed when the job first ran. */
  public KafkaSource<T> bounded() {
    return new KafkaSource<>(plan.bounded());
  }

  /**
   * Goes on when Kafka has deleted records that were not read, or has truncated a partition to
   * before the last that was, instead of failing. The listener may hear of a gap again after a
   * crash.
   */
  public KafkaSource<T> skippingDeleted(Consumer<Gap> listener) {
    return new KafkaSource<>(plan.skipping(listener));
  }

  @Override
  public Source<T, KafkaPosition> forSubtask(SourceContext<KafkaPosition> context) {
    return new SubtaskSource<>(plan, context);
  }

  /** A new job refuses a topic that does not exist, but waits for a broker that is down. */
  @Override
  public void check() throws InterruptedException {
    try {
      partitions();
    } catch (UnavailableException e) {
      if (KafkaFailures.isMissingTopic(e)) {
        throw lackOfTopic(e);
      }
    }
  }

  @Override
  public List<String> partitions() throws InterruptedException {
    try (KafkaAdmin topics = new KafkaAdmin(plan.clients())) {
      return topics.partitionsOf(plan.topics()).stream().map(TopicPartition::toString).toList();
    }
  }

  /** Always throws, since readers share the connections of {@link #forSubtask}. */
  @Override
  public SourceReader<T, KafkaPosition> open(String partition, @Nullable KafkaPosition position) {
    throw new IllegalStateException("A Kafka source is read through forSubtask");
  }
}
