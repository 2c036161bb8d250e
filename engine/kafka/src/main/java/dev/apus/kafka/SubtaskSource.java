package dev.apus.kafka;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.SourceContext;
import dev.apus.connector.SourceReader;
import dev.apus.connector.UnavailableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A {@link KafkaSource} as one subtask has it, with the connections that its readers share. */
final class SubtaskSource<T> extends PlannedSource<T> {
  private static final long ASK_AGAIN_MILLIS = 200;

  final SourceContext<KafkaPosition> context;
  final KafkaAdmin topics;
  final Fetcher fetcher;

  /** Where the partitions' committed records ended when they were last listed. */
  private final Map<TopicPartition, Long> ends = new HashMap<>();

  private @Nullable Map<TopicPartition, LeaderEpochOffset> starts;
  private @Nullable RecordDecoding<?, ?, T> decoding;
  private @Nullable GroupOffsets group;

  SubtaskSource(SourcePlan<T> plan, SourceContext<KafkaPosition> context) {
    super(plan);
    this.context = context;
    topics = new KafkaAdmin(plan.clients());
    fetcher = new Fetcher(plan.clients());
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(5);
  }

  @Override
  public List<String> partitions() throws InterruptedException {
    Set<TopicPartition> own = new HashSet<>(ends.keySet());
    if (own.isEmpty()) {
      context.positions().keySet().stream()
          .map(KafkaAdmin::parse)
          .filter(known -> plan.topics().contains(known.topic()))
          .forEach(own::add);
    }
    // A topic never loses partitions, but a broker that is behind may list too few.
    listPartitions(plan.topics()).stream()
        .filter(one -> context.owns(one.toString()))
        .forEach(own::add);
    topics
        .offsets(own, OffsetSpec.latest())
        .forEach((partition, latest) -> noteReached(partition, latest.end()));
    return own.stream().map(TopicPartition::toString).sorted().toList();
  }

  @Override
  public Optional<KafkaPosition> firstPosition(String name) throws InterruptedException {
    if (starts == null) {
      starts = topics.offsets(ends.keySet(), plan.start());
    }
    TopicPartition partition = KafkaAdmin.parse(name);
    LeaderEpochOffset found = requireNonNull(starts.get(partition));
    long end = endOf(partition);
    LeaderEpochOffset start = found.end() < 0 ? LeaderEpochOffset.upTo(end) : found;
    return Optional.of(
        positionIn(partition, start.end(), isBounded() ? end : KafkaPosition.NO_END, start));
  }

  @Override
  public SourceReader<T, KafkaPosition> open(String name, @Nullable KafkaPosition position)
      throws InterruptedException {
    TopicPartition partition = KafkaAdmin.parse(name);
    if (!ends.containsKey(partition)) {
      listPartitions(List.of(partition.topic()));
      ends.put(partition, topics.offset(partition, OffsetSpec.latest()));
    }
    if (position != null) {
      topics.checkIsSame(partition.topic(), position.topicId());
    }
    if (decoding == null) {
      decoding = plan.decodings().get();
    }
    long next =
        position == null ? topics.offset(partition, OffsetSpec.earliest()) : position.next();
    long end =
        position == null || position.end() == KafkaPosition.NO_END
            ? endOf(partition)
            : position.end();
    return new KafkaReader<>(
        this,
        decoding,
        new Fetcher.Feed(
            partition, next, position == null ? LeaderEpochOffset.upTo(next) : position.seen()),
        isBounded() ? end : KafkaPosition.NO_END);
  }

  @Override
  public void release(String partition, KafkaPosition position) {
    if (group == null) {
      group =
          new GroupOffsets(
              topics.admin(),
              plan.clients().groupOr("apus-" + context.job() + "-" + context.step()));
    }
    group.note(KafkaAdmin.parse(partition), position.next());
  }

  @Override
  public Optional<Extent> extent(String partition, @Nullable KafkaPosition position) {
    long end = position == null || !isBounded() ? KafkaPosition.NO_END : position.end();
    return Optional.of(
        new Extent(
            position == null ? 0 : position.next(),
            Math.min(end, endOf(KafkaAdmin.parse(partition)))));
  }

  @Override
  public void close() {
    try (topics;
        fetcher) {
      if (group != null) {
        group.flush();
      }
      if (decoding != null) {
        decoding.close();
      }
    }
  }

  KafkaPosition positionIn(TopicPartition partition, long next, long end, LeaderEpochOffset seen) {
    return new KafkaPosition(topics.idOf(partition.topic()), next, end, seen);
  }

  /** What has been read is known to be there, should it have to be read again. */
  void noteReached(TopicPartition partition, long offset) {
    ends.merge(partition, offset, Math::max);
  }

  /** Forgets an end that a truncation has made untrue. */
  void noteTruncated(TopicPartition partition) throws InterruptedException {
    ends.put(partition, topics.offset(partition, OffsetSpec.latest()));
  }

  long endOf(TopicPartition partition) {
    return ends.getOrDefault(partition, 0L);
  }

  /** A broker that is behind lacks a topic for a moment. One that was deleted never comes back. */
  private List<TopicPartition> listPartitions(List<String> names) throws InterruptedException {
    long began = System.nanoTime();
    while (true) {
      try {
        return topics.partitionsOf(names);
      } catch (UnavailableException e) {
        if (!KafkaFailures.isMissingTopic(e)) {
          throw e;
        }
        if (System.nanoTime() - began > plan.clients().requestTimeout().toNanos()) {
          throw lackOfTopic(e);
        }
        Thread.sleep(ASK_AGAIN_MILLIS);
      }
    }
  }
}
