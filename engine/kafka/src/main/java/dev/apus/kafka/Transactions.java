package dev.apus.kafka;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.Mark;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Sends one subtask's epochs, each in a transaction that also commits its {@linkplain MarkStore
 * mark}. No transaction has to outlive a crash: the next writer aborts what is open, reads the
 * mark, and so knows whether to send the journal's last epoch.
 */
final class Transactions implements AutoCloseable {
  /** For aborting what is open, which would hold readers up until it timed out. */
  private static final Duration ABORT_TIME = Duration.ofSeconds(2);

  private record OpenTransaction(Mark mark, String topic, long beganAt) {}

  private final Clients clients;
  private final MarkStore marks;
  private int batchBytes;
  private @Nullable TransactionalProducer producer;
  private @Nullable OpenTransaction open;

  Transactions(Clients clients, MarkStore marks) {
    this.clients = clients;
    this.marks = marks;
    batchBytes = clients.batchBytes();
  }

  /** Marks are read after the fencing, so whoever could still move them would fence this first. */
  TransactionalProducer connect() throws InterruptedException {
    if (producer == null) {
      producer = TransactionalProducer.fencing(clients, marks.id(), batchBytes);
      marks.readSettled();
    }
    return producer;
  }

  /** Whether this epoch has been sent, and waits only for its commit. */
  boolean holds(Mark mark) {
    return open != null && open.mark.equals(mark);
  }

  /**
   * Finds out the fate of an epoch that an earlier writer staged, or stops the job.
   *
   * @param followsMark whether the topic was sure to have a mark when it was staged
   */
  boolean wasCommitted(Mark staged, String topic, boolean followsMark) throws InterruptedException {
    if (followsMark) {
      connect();
      marks.checkFateIsKnown(staged, topic);
    } else if (!marks.rulesOutCommit(topic)) {
      marks.readSettled();
      marks.checkFateIsKnown(staged, topic);
    }
    connect();
    return !staged.isAfter(marks.latest());
  }

  /** Leaves a transaction open that has all the records, or returns some that are refused. */
  List<Refusal> send(Mark mark, List<ProducerRecord<byte[], byte[]>> records)
      throws InterruptedException {
    while (true) {
      try {
        return sendOnce(connect(), mark, records);
      } catch (TransactionalProducer.BatchesTooLargeException e) {
        disconnect(Duration.ZERO);
        batchBytes /= 4;
      } catch (KafkaException e) {
        Set<String> denied = KafkaFailures.deniedTopics(e, records.get(0).topic());
        List<Refusal> refusals = DestinationCheck.denied(records, denied, e);
        if (refusals.isEmpty()) {
          throw KafkaFailures.explain(clients, e);
        }
        return refusals;
      }
    }
  }

  void commit() throws InterruptedException {
    OpenTransaction ending = requireNonNull(open);
    try {
      requireNonNull(producer).commit();
    } catch (KafkaException e) {
      throw KafkaFailures.explain(clients, e);
    }
    open = null;
    marks.noteCommitted(ending.topic, ending.mark, ending.beganAt);
  }

  @Override
  public void close() {
    disconnect(open == null ? Duration.ZERO : ABORT_TIME);
  }

  private List<Refusal> sendOnce(
      TransactionalProducer to, Mark mark, List<ProducerRecord<byte[], byte[]>> records)
      throws InterruptedException {
    if (!mark.isAfter(marks.latest())) {
      // This writer has connected anew, and may have been replaced meanwhile.
      throw new IllegalStateException("Another writer has committed " + mark);
    }
    List<Refusal> refusals = DestinationCheck.unknown(records, to);
    if (!refusals.isEmpty()) {
      return refusals;
    }
    String topic = records.get(0).topic();
    if (!marks.isRecentIn(topic)) {
      begin(to, marks.latest(), topic);
      commit();
    }
    begin(to, mark, topic);
    refusals = to.send(records);
    if (!refusals.isEmpty()) {
      to.abort();
      open = null;
    }
    return refusals;
  }

  private void begin(TransactionalProducer to, Mark mark, String topic)
      throws InterruptedException {
    open = new OpenTransaction(mark, topic, System.nanoTime());
    to.begin(MarkStore.asOffsets(topic, mark));
  }

  private void disconnect(Duration wait) {
    if (producer != null) {
      producer.close(wait);
    }
    producer = null;
    open = null;
  }
}
