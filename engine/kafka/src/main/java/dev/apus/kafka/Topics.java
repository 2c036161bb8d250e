package dev.apus.kafka;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Asks the brokers about topics and groups. It connects when it is first used. */
final class Topics implements AutoCloseable {
  private final Clients clients;
  private final Map<String, String> ids = new HashMap<>();
  private @Nullable Admin admin;

  Topics(Clients clients) {
    this.clients = clients;
  }

  static TopicPartition parse(String partition) {
    int dash = partition.lastIndexOf('-');
    return new TopicPartition(
        partition.substring(0, dash), Integer.parseInt(partition.substring(dash + 1)));
  }

  Admin admin() {
    if (admin == null) {
      try {
        admin = clients.admin();
      } catch (KafkaException e) {
        throw clients.explain(e);
      }
    }
    return admin;
  }

  List<TopicPartition> partitionsOf(List<String> topics) throws InterruptedException {
    Collection<TopicDescription> described =
        clients.await(admin().describeTopics(topics).allTopicNames()).values();
    described.forEach(topic -> checkIsSame(topic.name(), topic.topicId().toString()));
    return described.stream()
        .flatMap(
            topic ->
                topic.partitions().stream()
                    .map(one -> new TopicPartition(topic.name(), one.partition())))
        .toList();
  }

  /** Known once its partitions have been listed. */
  String idOf(String topic) {
    return requireNonNull(ids.get(topic));
  }

  void checkIsSame(String topic, String id) {
    if (!ids.computeIfAbsent(topic, unused -> id).equals(id)) {
      throw new ApusException(
          "Topic '%s' was deleted and made anew, so the job's offsets mean nothing in it. Start a new job, or rename the source and drop the old one."
              .formatted(topic));
    }
  }

  /** The end is that of what is committed. A time after all records gives -1. */
  Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which)
      throws InterruptedException {
    Map<TopicPartition, OffsetSpec> asked =
        partitions.stream().collect(Collectors.toMap(one -> one, one -> which));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    clients
        .await(
            admin().listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }

  long offset(TopicPartition partition, OffsetSpec which) throws InterruptedException {
    return requireNonNull(offsets(List.of(partition), which).get(partition));
  }

  @Override
  public void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
