package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.connector.UnavailableException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one partition. It is caught up only once it has all that the broker is known to have. */
final class KafkaReader<T> implements SourceReader<T, KafkaPosition> {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaReader.class);

  /** For records that are known to be on their way. It keeps the subtask from spinning. */
  private static final Duration SHORT_WAIT = Duration.ofMillis(5);

  private final SubtaskSource<T> source;
  private final RecordDecoding<?, ?, T> decoding;
  private final Fetcher.Feed feed;
  private long end;
  private long next;
  private boolean hasMoved;

  KafkaReader(
      SubtaskSource<T> source, RecordDecoding<?, ?, T> decoding, Fetcher.Feed feed, long end) {
    this.source = source;
    this.decoding = decoding;
    this.feed = feed;
    this.end = end;
    next = feed.fetchedTo;
  }

  @Override
  public Status read(SourceOutput<T> out) throws InterruptedException {
    long before = next;
    if (feed.records.isEmpty() && next < end) {
      fetch();
    }
    ConsumerRecord<byte[], byte[]> last = null;
    while (!feed.records.isEmpty() && feed.records.getFirst().offset() < end && out.wantsMore()) {
      last = feed.records.removeFirst();
      emit(last, out);
    }
    if (last != null) {
      feed.see(LeaderEpochOffset.through(last));
      next = feed.seen.end();
    }
    if (feed.records.isEmpty() || feed.records.getFirst().offset() >= end) {
      next = Math.max(next, Math.min(end, feed.fetchedTo));
    }
    hasMoved = next != before;
    if (hasMoved) {
      source.noteReached(feed.partition, next);
      feed.endWait();
    }
    if (next >= end) {
      return Status.END;
    }
    return !feed.records.isEmpty() || isBehind() ? Status.MORE : Status.CAUGHT_UP;
  }

  @Override
  public KafkaPosition position() {
    return source.positionIn(feed.partition, next, end, feed.seen);
  }

  @Override
  public boolean hasSkipped() {
    return hasMoved;
  }

  /** The engine keeps only so many readers open, so the feed stays for the next to go on from. */
  @Override
  public void close() {
    if (next >= end) {
      source.fetcher.drop(feed);
    }
  }

  private boolean isBehind() {
    return end != KafkaPosition.NO_END
        || feed.fetchedTo < source.endOf(feed.partition)
        || source.fetcher.lags(feed);
  }

  private void fetch() throws InterruptedException {
    if (!feed.isOutOfRange && !feed.isTruncated()) {
      boolean waits = isBehind();
      long began = System.nanoTime();
      source.fetcher.fill(feed, waits ? SHORT_WAIT : Duration.ZERO);
      feed.addWait(waits ? System.nanoTime() - began : 0);
    }
    if (feed.isTruncated()) {
      passTruncation();
    } else if (feed.isOutOfRange) {
      passGap();
    } else if (feed.waitedNanos > Clients.PATIENCE.multipliedBy(2).toNanos()) {
      throw new UnavailableException(
          source.plan.clients() + " does not send the records that it has.", null);
    }
  }

  private void passGap() throws InterruptedException {
    long first = source.topics.offset(feed.partition, OffsetSpec.earliest());
    if (first <= feed.fetchedTo) {
      throw new ApusException(
          "Partition %s was read to offset %d, which it does not reach. Its topic was made anew or lost records, so start a new job."
              .formatted(feed.partition, feed.fetchedTo));
    }
    KafkaSource.Gap gap =
        new KafkaSource.Gap(feed.partition.toString(), feed.fetchedTo, Math.min(first, end) - 1);
    report(
        gap,
        "were deleted before they were read",
        "Go on without them with KafkaSource.skippingDeleted, and raise the topic's retention.");
    feed.restartAt(first);
  }

  private void passTruncation() throws InterruptedException {
    report(
        new KafkaSource.Gap(feed.partition.toString(), feed.fetchedTo, feed.seen.end() - 1),
        "were truncated after the job had passed them, as by an unclean leader election",
        "Read what is there now with KafkaSource.skippingDeleted, or start a new job.");
    source.noteTruncated(feed.partition);
    next = feed.fetchedTo;
    end = end == KafkaPosition.NO_END ? end : next;
    feed.see(LeaderEpochOffset.upTo(next));
  }

  /** Returns only if the user lets the job go on. */
  private void report(KafkaSource.Gap gap, String fate, String wayOn) {
    String loss =
        "Offsets %d to %d of %s %s".formatted(gap.first(), gap.last(), gap.partition(), fate);
    source.plan.onGap().orElseThrow(() -> new ApusException(loss + ". " + wayOn)).accept(gap);
    LOG.warn("{}", loss);
  }

  private void emit(ConsumerRecord<byte[], byte[]> raw, SourceOutput<T> out) {
    T record;
    try {
      record = decoding.decode(raw);
    } catch (RuntimeException e) {
      SerdeFailures.throwUnlessFlaw(
          "The deserializer of " + feed.partition + ":" + raw.offset(), e);
      reject(raw, e.toString(), out);
      return;
    }
    if (record == null) {
      reject(raw, "it has no value", out);
    } else {
      out.emit(record, raw.offset());
    }
  }

  private void reject(ConsumerRecord<byte[], byte[]> raw, String reason, SourceOutput<T> out) {
    byte[] value = raw.value() == null ? new byte[0] : raw.value();
    out.reject(
        raw.offset(),
        reason,
        new String(
            value, 0, Math.min(value.length, 4 * BadRecord.MAX_TEXT), StandardCharsets.UTF_8));
  }
}
