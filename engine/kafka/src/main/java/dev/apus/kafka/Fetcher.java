package dev.apus.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One consumer for all of a subtask's readers. Only partitions whose readers have run dry are
 * fetched, so each holds at most one poll's records.
 */
final class Fetcher implements AutoCloseable {
  /** One reader's place in its partition. */
  static final class Feed {
    final TopicPartition partition;
    final Deque<ConsumerRecord<byte[], byte[]>> records = new ArrayDeque<>();

    /** All committed records before this offset have been added. */
    long fetchedTo;

    /** What its reader has taken. If that ends after {@link #fetchedTo}, it has been truncated. */
    LeaderEpochOffset seen;

    /** Whether Kafka no longer has, or has never had, that offset. */
    boolean isOutOfRange;

    /** For how long records that are known to be there have not come. */
    long waitedNanos;

    Feed(TopicPartition partition, long from, LeaderEpochOffset seen) {
      this.partition = partition;
      this.seen = seen;
      fetchedTo = from;
    }

    void see(LeaderEpochOffset latest) {
      seen = latest;
    }

    /** Goes on from an offset, with what came before it unknown. */
    void restartAt(long offset) {
      fetchedTo = offset;
      seen = LeaderEpochOffset.upTo(offset);
      isOutOfRange = false;
    }

    void addWait(long nanos) {
      waitedNanos += nanos;
    }

    void endWait() {
      waitedNanos = 0;
    }

    boolean isTruncated() {
      return fetchedTo < seen.end();
    }

    /** Gives up what it holds, and returns whether the other feed could go on from that. */
    private boolean yieldTo(Feed other) {
      long first = records.isEmpty() ? fetchedTo : records.getFirst().offset();
      boolean covers =
          first <= other.fetchedTo
              && other.fetchedTo <= fetchedTo
              && records.stream().noneMatch(other.seen::isOverwrittenBy);
      if (covers) {
        records.stream()
            .filter(record -> record.offset() >= other.fetchedTo)
            .forEach(other.records::add);
        other.fetchedTo = fetchedTo;
        other.waitedNanos = waitedNanos;
      }
      records.clear();
      fetchedTo = first;
      return covers;
    }
  }

  private final Clients clients;

  /**
   * A partition that is being read again has many readers. Only the last that asked holds records.
   */
  private final Map<TopicPartition, Feed> served = new HashMap<>();

  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  Fetcher(Clients clients) {
    this.clients = clients;
  }

  /** Gives this feed and the others what arrives within a time. */
  @SuppressWarnings("ReferenceEquality") // Each reader has a feed of its own.
  void fill(Feed feed, Duration wait) {
    try {
      if (consumer == null) {
        consumer = clients.consumer();
      }
      Feed earlier = served.put(feed.partition, feed);
      if (earlier == null) {
        consumer.assign(served.keySet());
      }
      if (earlier != feed && (earlier == null || !earlier.yieldTo(feed))) {
        // Given an epoch, the consumer first asks the leader where that ends.
        consumer.seek(
            feed.partition, new OffsetAndMetadata(feed.fetchedTo, feed.seen.leaderEpoch(), ""));
      }
      if (feed.records.isEmpty()) {
        poll(consumer, wait);
      }
    } catch (LogTruncationException e) {
      e.partitions().forEach(partition -> goBack(partition, e.divergentOffsets().get(partition)));
    } catch (OffsetOutOfRangeException e) {
      for (TopicPartition partition : e.partitions()) {
        Feed lost = requireNonNull(served.get(partition));
        lost.isOutOfRange = true;
        drop(lost);
      }
    } catch (KafkaException e) {
      throw KafkaFailures.explain(clients, e);
    }
  }

  /** Whether the last answer about a feed's partition said that there is more. */
  boolean lags(Feed feed) {
    return consumer != null
        && feed.equals(served.get(feed.partition))
        && consumer.currentLag(feed.partition).orElse(0) > 0;
  }

  void drop(Feed feed) {
    if (served.remove(feed.partition, feed)) {
      requireNonNull(consumer).assign(served.keySet());
    }
  }

  @Override
  @SuppressWarnings("deprecation") // What replaces it is not in clients before 4.1.
  public void close() {
    if (consumer != null) {
      consumer.close(Duration.ZERO);
    }
  }

  /**
   * Goes back to where the log differs from what was fetched. That is harmless unless records after
   * it have been read. It also happens without any truncation, if a later leader wrote the markers
   * that follow the last record.
   */
  private void goBack(TopicPartition partition, @Nullable OffsetAndMetadata divergent) {
    Feed feed = served.get(partition);
    if (feed == null) {
      return;
    }
    if (divergent == null) {
      feed.records.clear();
      feed.isOutOfRange = true;
    } else {
      feed.records.removeIf(record -> record.offset() >= divergent.offset());
      feed.fetchedTo = Math.min(feed.fetchedTo, divergent.offset());
    }
    if (divergent == null || feed.isTruncated()) {
      drop(feed);
    } else {
      requireNonNull(consumer)
          .seek(partition, new OffsetAndMetadata(feed.fetchedTo, divergent.leaderEpoch(), ""));
    }
  }

  private void poll(KafkaConsumer<byte[], byte[]> open, Duration wait) {
    Map<Boolean, List<TopicPartition>> byNeed =
        served.values().stream()
            .collect(
                Collectors.partitioningBy(
                    feed -> feed.records.isEmpty(),
                    Collectors.mapping(feed -> feed.partition, Collectors.toList())));
    List<TopicPartition> resumed = requireNonNull(byNeed.get(true));
    open.resume(resumed);
    open.pause(byNeed.get(false));
    ConsumerRecords<byte[], byte[]> polled = open.poll(wait);
    for (Feed feed : served.values()) {
      List<ConsumerRecord<byte[], byte[]>> more = polled.records(feed.partition);
      feed.records.addAll(more);
      feed.fetchedTo = more.isEmpty() ? feed.fetchedTo : more.get(more.size() - 1).offset() + 1;
    }
    for (TopicPartition partition : resumed) {
      Feed feed = requireNonNull(served.get(partition));
      feed.fetchedTo = positionOf(feed, open);
    }
  }

  /** It may be beyond the last record, past transactions' markers and what was aborted. */
  private static long positionOf(Feed feed, KafkaConsumer<byte[], byte[]> open) {
    try {
      return open.position(feed.partition, Duration.ZERO);
    } catch (TimeoutException stillValidating) {
      return feed.fetchedTo;
    }
  }
}
