package dev.apus.internal.drivers.log;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.protocol.log.LogAppend;
import dev.apus.internal.protocol.log.LogClient;
import dev.apus.internal.protocol.log.LogHandle;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * See {@link Inbox}. A record is encoded on its sender's thread, so a bad one fails only its own
 * send.
 *
 * @param beforeSend gives the reason, if the inbox takes nothing just now
 */
public record LogInbox<T>(
    String name,
    Codec<T> codec,
    BooleanSupplier isFull,
    Supplier<Optional<String>> beforeSend,
    Function<LogAppend, CompletableFuture<Void>> log)
    implements Inbox<T> {
  private static final int MAX_PRODUCER_CHARS = 200;

  public LogInbox(LogHandle log, Codec<T> codec, Supplier<Optional<String>> beforeSend) {
    this(
        log.spec().name(),
        codec,
        () -> log.get(LogClient::isFull),
        beforeSend,
        append -> log.get(client -> client.append(append)));
  }

  @Override
  public CompletionStage<Void> send(T record) {
    return appendUnlessFull(record, null, 0);
  }

  @Override
  public CompletionStage<Void> send(T record, String producer, long number) {
    if (producer == null
        || producer.isEmpty()
        || producer.length() > MAX_PRODUCER_CHARS
        || number < 1) {
      return refusal(
          "has the producer '"
              + Display.of(String.valueOf(producer))
              + "' and the number "
              + number
              + ". Give an id of 1 to "
              + MAX_PRODUCER_CHARS
              + " characters, and count from 1",
          null);
    }
    return appendUnlessFull(record, producer, number);
  }

  @Override
  public void sendAndWait(T record) {
    Futures.await(send(record).toCompletableFuture());
  }

  @Override
  public void sendAndWait(T record, String producer, long number) {
    Futures.await(send(record, producer, number).toCompletableFuture());
  }

  @Override
  public Flow.Subscriber<T> subscriber(CompletableFuture<Long> sent) {
    return new InboxSubscriber<>(this, sent);
  }

  private CompletionStage<Void> appendUnlessFull(T record, @Nullable String producer, long number) {
    return isFull.getAsBoolean()
        ? refusal(
            "has no room, as it is full of records that wait for the job or the disk. Wait for earlier sends, and send it again",
            null)
        : append(record, producer, number, bytes -> {});
  }

  /** For senders that bound what they have under way, by the sizes that they are told. */
  CompletionStage<Void> append(
      @Nullable T record, @Nullable String producer, long number, IntConsumer size) {
    if (record == null) {
      return refusal("is null. Send a value", null);
    }
    byte[] bytes;
    try {
      bytes = codec.toBytes(record);
      // One that could not be read back would stop the job for good.
      codec.fromBytes(bytes);
    } catch (RuntimeException e) {
      return refusal("cannot be stored by its codec: " + e.getMessage(), e);
    }
    if (bytes.length > MAX_RECORD_BYTES) {
      return refusal(
          "has "
              + bytes.length
              + " bytes, and the limit is "
              + MAX_RECORD_BYTES
              + ". Send it in parts",
          null);
    }
    Optional<String> obstacle = beforeSend.get();
    if (obstacle.isPresent()) {
      return refusal(obstacle.get(), null);
    }
    size.accept(bytes.length);
    LogAppend append =
        new LogAppend(
            InboxSource.PARTITION,
            1,
            Codec.BYTES.toBytes(bytes),
            producer,
            number,
            /* isGapless= */ true);
    return log.apply(append);
  }

  private CompletionStage<Void> refusal(String problem, @Nullable Throwable cause) {
    return CompletableFuture.failedFuture(
        new ApusException("A record for inbox '" + name + "' " + problem + ".", cause));
  }
}
