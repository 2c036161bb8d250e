package dev.apus.kafka;

import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkContext.Position;
import dev.apus.connector.SinkWriter;
import dev.apus.kafka.KafkaSink.Staged;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends an epoch before it is staged, and commits it afterwards. So whatever Kafka refuses is
 * refused while the job can still be corrected. The journal keeps the records too, since a crash
 * aborts the transaction.
 */
final class KafkaWriter<T> implements SinkWriter<T, Staged> {
  /** Enough that a transaction's fixed cost is small, and little enough for one journal record. */
  private static final int MAX_EPOCH_BYTES = 2 << 20;

  /** A writer begins with this, and falls back to it, so that it gets on under a small quota. */
  private static final int MIN_EPOCH_BYTES = 64 << 10;

  private final SinkContext context;
  private final RecordEncoding<T, ?, ?> encoding;
  private final Transactions transactions;
  private final RefusedRecords rejects;
  private final StoredRecords stored = new StoredRecords();
  private final List<Optional<Position>> positions = new ArrayList<>();
  private int epochBytes = MIN_EPOCH_BYTES;

  KafkaWriter(
      SinkContext context,
      RecordEncoding<T, ?, ?> encoding,
      Transactions transactions,
      RefusedRecords rejects) {
    this.context = context;
    this.encoding = encoding;
    this.transactions = transactions;
    this.rejects = rejects;
  }

  @Override
  public void write(T value) {
    Optional<Position> position = context.position();
    try {
      encoding.encode(value, stored);
    } catch (RuntimeException e) {
      SerdeFailures.throwUnlessFlaw("A serializer", e);
      stored.add(rejects.ofUnserializable(value, position, e));
    }
    positions.add(position);
  }

  @Override
  public boolean isFull() {
    return stored.size() >= epochBytes;
  }

  @Override
  public Staged prepare(long epoch) throws InterruptedException {
    byte[] bytes = stored.take();
    List<ProducerRecord<byte[], byte[]>> records = StoredRecords.read(bytes);
    long began = System.nanoTime();
    boolean isAmended =
        send(
            markOf(epoch),
            records,
            (record, refusal) -> rejects.ofNew(record, positions.get(refusal.index()), refusal));
    boolean wasSlow = System.nanoTime() - began > Clients.PATIENCE.toNanos();
    epochBytes = wasSlow ? MIN_EPOCH_BYTES : Math.min(2 * epochBytes, MAX_EPOCH_BYTES);
    positions.clear();
    if (isAmended) {
      records.forEach(stored::add);
      bytes = stored.take();
    }
    return new Staged(epoch, bytes);
  }

  @Override
  public void publish(Staged staged) throws InterruptedException {
    Mark mark = markOf(staged.epoch());
    if (!transactions.holds(mark)) {
      List<ProducerRecord<byte[], byte[]>> records = StoredRecords.read(staged.records());
      if (transactions.wasCommitted(
          mark, records.get(0).topic(), StoredRecords.followsMark(staged.records()))) {
        return;
      }
      send(mark, records, rejects::ofStaged);
    }
    transactions.commit();
  }

  /** An earlier writer's open transaction holds readers up until it is aborted. */
  @Override
  public void discardAbandoned() throws InterruptedException {
    transactions.connect();
  }

  @Override
  public void close() {
    try (encoding) {
      transactions.close();
    }
  }

  private Mark markOf(long epoch) {
    return new Mark(context.generation(), epoch);
  }

  /** Replaces what is refused until Kafka has taken all, and returns whether there was any. */
  private boolean send(
      Mark mark,
      List<ProducerRecord<byte[], byte[]>> records,
      BiFunction<ProducerRecord<byte[], byte[]>, Refusal, ProducerRecord<byte[], byte[]>> replace)
      throws InterruptedException {
    for (boolean isAmended = false; ; isAmended = true) {
      List<Refusal> refusals = transactions.send(mark, records);
      if (refusals.isEmpty()) {
        return isAmended;
      }
      for (Refusal refusal : refusals) {
        records.set(refusal.index(), replace.apply(records.get(refusal.index()), refusal));
      }
    }
  }
}
