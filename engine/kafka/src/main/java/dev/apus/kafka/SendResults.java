package dev.apus.kafka;

import dev.apus.kafka.Refusal.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records that are to blame when a transaction's sends fail. Once one batch is refused,
 * the producer fails good records too, with that batch's exception. So only the first flaw that it
 * reports is certain, and those that have an exception of their own which says the same.
 */
final class SendResults {
  private record FailedSend(int index, String topic, Exception cause) {
    boolean isFlaw() {
      return cause instanceof InvalidRecordException
          || cause instanceof InvalidTimestampException
          || cause instanceof RecordTooLargeException
          || cause instanceof RecordBatchTooLargeException;
    }

    String wording() {
      return String.valueOf(cause.getMessage()).replaceAll("-?\\d+", "");
    }

    Refusal asRefusal() {
      String reason = "is refused by topic '%s': %s".formatted(topic, KafkaFailures.textOf(cause));
      return new Refusal(index, Kind.FLAW, reason, cause);
    }
  }

  // Guarded by this. The failures are in the order of their reports.
  private final BitSet awaited = new BitSet();
  private final List<FailedSend> failures = new ArrayList<>();
  private @Nullable KafkaException notSent;

  synchronized Callback callbackFor(int index, String topic) {
    awaited.set(index);
    return (written, failure) -> note(index, topic, failure);
  }

  /** Returns whether each send has been answered, after waiting at most so long. */
  @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
  synchronized boolean awaitAll(long millis) throws InterruptedException {
    if (!awaited.isEmpty()) {
      wait(millis);
    }
    return awaited.isEmpty();
  }

  synchronized void noteNotSent(int index, KafkaException cause) {
    awaited.clear(index);
    notSent = cause;
  }

  synchronized boolean hasFailure() {
    return !failures.isEmpty() || notSent != null;
  }

  /**
   * Is empty if all was taken.
   *
   * @throws KafkaException if sends have failed, and no record is to blame
   */
  synchronized List<Refusal> refusals() {
    Optional<FailedSend> first = failures.stream().filter(FailedSend::isFlaw).findFirst();
    if (first.isPresent()) {
      return certainWith(first.get());
    }
    Exception cause = failures.isEmpty() ? notSent : failures.get(0).cause;
    if (cause != null) {
      throw cause instanceof KafkaException known ? known : new KafkaException(cause);
    }
    return List.of();
  }

  private synchronized void note(int index, String topic, @Nullable Exception failure) {
    if (failure != null) {
      failures.add(new FailedSend(index, topic, failure));
    }
    awaited.clear(index);
    if (awaited.isEmpty()) {
      notifyAll();
    }
  }

  private List<Refusal> certainWith(FailedSend first) {
    IdentityHashMap<Exception, Integer> uses = new IdentityHashMap<>();
    failures.forEach(failure -> uses.merge(failure.cause, 1, Integer::sum));
    String wording = first.wording();
    return failures.stream()
        .filter(
            failure ->
                failure.equals(first)
                    || (failure.cause instanceof InvalidRecordException
                        && uses.getOrDefault(failure.cause, 0) == 1
                        && failure.wording().equals(wording)))
        .sorted(Comparator.comparingInt(FailedSend::index))
        .map(FailedSend::asRefusal)
        .toList();
  }
}
