package dev.apus.kafka;

import dev.apus.connector.UnavailableException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A transactional producer that tells a slow broker from one that is down. A quota keeps its
 * connection silent, so it asks over another, and goes on waiting for as long as the transaction
 * may last.
 */
final class TransactionalProducer {
  private static final long LOOK_MILLIS = 100;

  /** More than a batch adds to a record. */
  private static final int OVERHEAD_BYTES = 128;

  /** Says that only a producer with a smaller {@code batch.size} can send the records. */
  static final class BatchesTooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final Clients clients;
  private final String id;
  private final int batchBytes;
  private final boolean hasShrunk;
  private final Duration timeout;
  private final KafkaProducer<byte[], byte[]> producer;

  /** A flush has no time limit, so another thread makes the call. */
  private final ExecutorService flusher;

  private final Set<String> topicsInUse = new HashSet<>();
  private long beganAt;

  private TransactionalProducer(Clients clients, String id, int batchBytes) {
    this.clients = clients;
    this.id = id;
    this.batchBytes = batchBytes;
    hasShrunk = batchBytes < clients.batchBytes();
    timeout = clients.transactionTimeout();
    producer = clients.producer(id, batchBytes);
    flusher = Executors.newSingleThreadExecutor(task -> new Thread(task, id + "-flush"));
  }

  /** Aborts what another producer with this id has open, and ends its right to write. */
  static TransactionalProducer fencing(Clients clients, String id, int batchBytes) {
    TransactionalProducer fresh = null;
    try {
      fresh = new TransactionalProducer(clients, id, batchBytes);
      fresh.producer.initTransactions();
      return fresh;
    } catch (KafkaException e) {
      if (fresh != null) {
        fresh.close(Duration.ZERO);
      }
      throw KafkaFailures.explain(clients, e);
    }
  }

  /**
   * Is 0 for a topic that neither exists nor is made on demand. What the producer remembers is
   * taken only if it is enough.
   */
  int partitionCount(String topic, int needed) throws InterruptedException {
    int remembered;
    try {
      remembered = producer.partitionsFor(topic).size();
    } catch (TimeoutException e) {
      remembered = 0;
    }
    if (remembered >= needed) {
      return remembered;
    }
    try (KafkaAdmin topics = new KafkaAdmin(clients)) {
      return topics.partitionCount(topic);
    }
  }

  /** Opens a transaction that commits these offsets for the group of its own id. */
  @SuppressWarnings("removal") // The group has no members, so no consumer can give its metadata.
  void begin(Map<TopicPartition, OffsetAndMetadata> offsets) throws InterruptedException {
    beganAt = System.nanoTime();
    topicsInUse.clear();
    offsets.keySet().forEach(partition -> topicsInUse.add(partition.topic()));
    producer.beginTransaction();
    persist(() -> producer.sendOffsetsToTransaction(offsets, new ConsumerGroupMetadata(id)));
  }

  /** Returns once the brokers have all the records, or have found flaws in some. */
  @SuppressWarnings("FutureReturnValueIgnored") // The answers come by callback.
  List<Refusal> send(List<ProducerRecord<byte[], byte[]>> records) throws InterruptedException {
    SendResults answers = new SendResults();
    for (int index = 0; index < records.size() && !answers.hasFailure(); index++) {
      ProducerRecord<byte[], byte[]> record = records.get(index);
      topicsInUse.add(record.topic());
      try {
        producer.send(record, answers.callbackFor(index, record.topic()));
      } catch (KafkaException e) {
        answers.noteNotSent(index, e);
      }
      // A small record may fit behind a large one in its buffer, and no splitting would part them.
      if (hasShrunk && sizeOf(record) > batchBytes) {
        flush(answers);
      }
    }
    flush(answers);
    try {
      return answers.refusals();
    } catch (BufferExhaustedException e) {
      // Each partition takes a whole batch of the producer's memory.
      throw batchBytes > 0 ? new BatchesTooLargeException() : e;
    } catch (KafkaException e) {
      checkIsInTime();
      throw e;
    }
  }

  void commit() throws InterruptedException {
    persist(producer::commitTransaction);
  }

  void abort() throws InterruptedException {
    persist(producer::abortTransaction);
  }

  /** Given time, it aborts the open transaction. */
  void close(Duration wait) {
    flusher.shutdownNow();
    producer.close(wait);
  }

  /** The answers are waited for, since an older client's flush ends when a batch is split. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void flush(SendResults answers) throws InterruptedException {
    flusher.submit(producer::flush);
    long askedAt = System.nanoTime();
    while (!answers.awaitAll(LOOK_MILLIS)) {
      // The client may split a batch that a topic finds too large into the same batch, for ever.
      if (batchBytes > 0 && hasSplitBatches()) {
        throw new BatchesTooLargeException();
      }
      if (System.nanoTime() - askedAt > Clients.PATIENCE.toNanos()) {
        checkIsWorthWaiting();
        askedAt = System.nanoTime();
      }
    }
  }

  static int sizeOf(ProducerRecord<byte[], byte[]> record) {
    int size = OVERHEAD_BYTES + lengthOf(record.key()) + lengthOf(record.value());
    for (Header header : record.headers()) {
      size += OVERHEAD_BYTES + header.key().length() + lengthOf(header.value());
    }
    return size;
  }

  private static int lengthOf(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private boolean hasSplitBatches() {
    return producer.metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals("batch-split-total"))
        .anyMatch(metric -> ((Number) metric.metricValue()).doubleValue() > 0);
  }

  /** Makes a call that may be repeated after it has timed out. */
  private void persist(Runnable call) throws InterruptedException {
    while (true) {
      try {
        call.run();
        return;
      } catch (TimeoutException e) {
        checkIsWorthWaiting();
      } catch (KafkaException e) {
        checkIsInTime();
        throw e;
      }
    }
  }

  private void checkIsWorthWaiting() throws InterruptedException {
    try (KafkaAdmin topics = new KafkaAdmin(clients)) {
      topics.partitionsOf(List.copyOf(topicsInUse));
    }
    checkIsInTime();
  }

  private void checkIsInTime() {
    if (System.nanoTime() - beganAt > timeout.toNanos()) {
      throw new UnavailableException(
          "%s did not take an epoch within transaction.timeout.ms, %d. If a quota is the cause, raise one of the two."
              .formatted(clients, timeout.toMillis()),
          null);
    }
  }
}
