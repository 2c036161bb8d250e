package dev.apus.kafka;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.jspecify.annotations.Nullable;

/** Asks the brokers about topics, groups and transactions. It connects when it is first used. */
final class KafkaAdmin implements AutoCloseable {
  private static final Pattern PARTITION = Pattern.compile("(?<topic>.+)-(?<number>\\d{1,9})");
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");

  private final Clients clients;
  private final Map<String, String> ids = new HashMap<>();
  private @Nullable Admin admin;

  KafkaAdmin(Clients clients) {
    this.clients = clients;
  }

  static TopicPartition parse(String partition) {
    Matcher name = PARTITION.matcher(partition);
    if (!name.matches()) {
      throw new ApusException(
          "'%s' is not the name of a partition in Kafka, such as clicks-0. If the job stored it, restore a copy of the job."
              .formatted(partition));
    }
    return new TopicPartition(name.group("topic"), Integer.parseInt(name.group("number")));
  }

  static boolean isName(String topic) {
    return NAME.matcher(topic).matches();
  }

  /** Quotes what is no name, and says what one is. */
  static String illegal(String topic) {
    return "'%s', which cannot be a topic's name: that has up to 249 ASCII letters, digits, '.', '_' and '-'"
        .formatted(topic);
  }

  Admin admin() {
    if (admin == null) {
      try {
        admin = clients.admin();
      } catch (KafkaException e) {
        throw KafkaFailures.explain(clients, e);
      }
    }
    return admin;
  }

  List<TopicPartition> partitionsOf(List<String> topics) throws InterruptedException {
    Collection<TopicDescription> described =
        KafkaFailures.await(clients, admin().describeTopics(topics).allTopicNames()).values();
    described.forEach(topic -> checkIsSame(topic.name(), topic.topicId().toString()));
    return described.stream()
        .flatMap(
            topic ->
                topic.partitions().stream()
                    .map(one -> new TopicPartition(topic.name(), one.partition())))
        .toList();
  }

  /** Is 0 for a topic that does not exist. */
  int partitionCount(String topic) throws InterruptedException {
    try {
      return partitionsOf(List.of(topic)).size();
    } catch (UnavailableException e) {
      if (KafkaFailures.isMissingTopic(e)) {
        return 0;
      }
      throw e;
    }
  }

  boolean wasNeverWritten(String topic) throws InterruptedException {
    return partitionCount(topic) == 0
        || offsets(partitionsOf(List.of(topic)), OffsetSpec.latest()).values().stream()
            .allMatch(offset -> offset.end() == 0);
  }

  /** Is empty if this client may not see the topic's settings. */
  Optional<String> settingOf(String topic, String name) throws InterruptedException {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try {
      return Optional.ofNullable(
              admin().describeConfigs(List.of(resource)).all().get().get(resource))
          .map(settings -> settings.get(name))
          .map(ConfigEntry::value);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TopicAuthorizationException) {
        return Optional.empty();
      }
      throw KafkaFailures.explain(clients, requireNonNull(e.getCause()));
    }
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
  Map<TopicPartition, LeaderEpochOffset> offsets(
      Collection<TopicPartition> partitions, OffsetSpec which) throws InterruptedException {
    Map<TopicPartition, OffsetSpec> asked =
        partitions.stream().collect(Collectors.toMap(one -> one, one -> which));
    Map<TopicPartition, LeaderEpochOffset> offsets = new HashMap<>();
    KafkaFailures.await(
            clients,
            admin().listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all())
        .forEach(
            (partition, found) ->
                offsets.put(partition, new LeaderEpochOffset(found.offset(), found.leaderEpoch())));
    return offsets;
  }

  long offset(TopicPartition partition, OffsetSpec which) throws InterruptedException {
    return requireNonNull(offsets(List.of(partition), which).get(partition)).end();
  }

  /** Waits for the group's open transactions if the offsets must be settled. */
  Map<TopicPartition, Long> groupOffsets(String group, boolean settled)
      throws InterruptedException {
    ListConsumerGroupOffsetsOptions options =
        new ListConsumerGroupOffsetsOptions().requireStable(settled);
    return KafkaFailures.await(
            clients,
            admin().listConsumerGroupOffsets(group, options).partitionsToOffsetAndMetadata())
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() != null)
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }

  /** Is empty for an id that was never used, or has been forgotten. */
  Optional<TransactionState> transactionState(String id) throws InterruptedException {
    try {
      return Optional.of(admin().describeTransactions(List.of(id)).description(id).get().state());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TransactionalIdNotFoundException) {
        return Optional.empty();
      }
      throw KafkaFailures.explain(clients, e);
    }
  }

  @Override
  public void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }
}
