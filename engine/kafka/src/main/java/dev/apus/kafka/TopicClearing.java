package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import dev.apus.connector.UnavailableException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Writes a tombstone for each key that a mirror's topic holds. Deleting the topic's records would
 * need another right, and would leave the rows with those who have read them.
 *
 * <p>It reads uncommitted records too, since the job that was lost may have left a transaction
 * open, which hides all that was committed after it. A tombstone too many does no harm.
 */
final class TopicClearing implements AutoCloseable {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  private static final int TRANSACTION_BYTES = 1 << 20;

  /** Beyond this the keys are forgotten, and one that comes again gets another tombstone. */
  private static final int REMEMBERED_BYTES = 16 << 20;

  /** About what a key takes in memory, beside its bytes. */
  private static final int OVERHEAD_BYTES = 128;

  private final Clients clients;
  private final String topic;
  private final SinkContext context;
  private final MarkStore marks;
  private final Transactions transactions;
  private final Set<ByteBuffer> remembered = new HashSet<>();
  private final List<ProducerRecord<byte[], byte[]>> unsent = new ArrayList<>();
  private long rememberedBytes;
  private long unsentBytes;

  TopicClearing(Clients clients, String topic, SinkContext context) {
    this.clients = clients;
    this.topic = topic;
    this.context = context;
    marks = new MarkStore(clients, context, "clear");
    transactions = new Transactions(clients, marks);
  }

  void run() throws InterruptedException {
    try (KafkaAdmin admin = new KafkaAdmin(clients);
        KafkaConsumer<byte[], byte[]> consumer = clients.consumerOfUncommitted()) {
      Map<TopicPartition, Long> ends = consumer.endOffsets(admin.partitionsOf(List.of(topic)));
      for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
        clear(consumer, end.getKey(), end.getValue());
      }
      send();
    } catch (KafkaException e) {
      throw KafkaFailures.explain(clients, e);
    }
  }

  @Override
  public void close() {
    transactions.close();
  }

  private void clear(KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, long end)
      throws InterruptedException {
    // A key may be in several partitions, if the topic has been given more.
    forgetKeys();
    consumer.assign(List.of(partition));
    consumer.seekToBeginning(List.of(partition));
    long movedAt = System.nanoTime();
    for (long next = consumer.position(partition); next < end; ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL_TIME)) {
        if (record.key() != null && record.value() != null) {
          delete(record);
        }
      }
      long reached = consumer.position(partition);
      if (reached > next) {
        next = reached;
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > clients.transactionTimeout().toNanos()) {
        throw new UnavailableException(
            "%s gives no records of %s, which mirror '%s' must read to empty it."
                .formatted(clients, partition, context.step()),
            null);
      }
    }
  }

  /** The headers stay, since some serializers name the key's schema there. */
  private void delete(ConsumerRecord<byte[], byte[]> record) throws InterruptedException {
    if (!remembered.add(ByteBuffer.wrap(record.key()))) {
      return;
    }
    unsent.add(
        new ProducerRecord<>(topic, record.partition(), record.key(), null, record.headers()));
    rememberedBytes += OVERHEAD_BYTES + record.key().length;
    unsentBytes += TransactionalProducer.sizeOf(unsent.get(unsent.size() - 1));
    if (rememberedBytes >= REMEMBERED_BYTES) {
      forgetKeys();
    }
    if (unsentBytes >= TRANSACTION_BYTES) {
      send();
    }
  }

  private void forgetKeys() {
    remembered.clear();
    rememberedBytes = 0;
  }

  private void send() throws InterruptedException {
    if (unsent.isEmpty()) {
      return;
    }
    transactions.connect();
    Mark next = new Mark(context.generation(), marks.latest().epoch() + 1);
    List<Refusal> refusals = transactions.send(next, unsent);
    if (!refusals.isEmpty()) {
      throw new ApusException(
          "Mirror '%s' must empty its topic, since its job was restored from a backup, but a tombstone %s. Correct that, and start the job again."
              .formatted(context.step(), refusals.get(0).reason()),
          refusals.get(0).cause());
    }
    transactions.commit();
    unsent.clear();
    unsentBytes = 0;
  }
}
