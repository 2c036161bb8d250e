package dev.apus.internal.persistence;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.pekko.dispatch.Futures;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.journal.Tagged;
import org.apache.pekko.persistence.journal.japi.AsyncWriteJournal;
import org.apache.pekko.serialization.Serialization;
import org.apache.pekko.serialization.SerializationExtension;
import scala.concurrent.Future;
import scala.concurrent.Promise;
import scala.jdk.javaapi.CollectionConverters;

/** The Pekko journal plugin over an {@link EntryStore}, for ledgers and any other entity. */
final class EmbeddedPlugin extends AsyncWriteJournal {
  /**
   * The plugin never blocks, so it needs no thread of its own. The circuit breaker is left only as
   * a timeout for a disk that hangs: opening it would fail every ledger for the sake of one.
   */
  private static final String SETTINGS =
      """
      class = "%s"
      plugin-dispatcher = "pekko.actor.default-dispatcher"
      replay-filter.mode = fail
      recovery-event-timeout = 10m
      circuit-breaker.call-timeout = 10m
      circuit-breaker.max-failures = 2147483647
      """
          .formatted(EmbeddedPlugin.class.getName());

  static final PluginRegistry<EntryStore> STORES = new PluginRegistry<>("embedded");

  private final String pluginId;
  private final Serialization serialization = SerializationExtension.get(context().system());

  EmbeddedPlugin(Config settings, String pluginId) {
    this.pluginId = pluginId;
  }

  static Config config(String pluginId) {
    return ConfigFactory.parseString(SETTINGS).atPath(pluginId);
  }

  @Override
  public Future<Iterable<Optional<Exception>>> doAsyncWriteMessages(Iterable<AtomicWrite> writes) {
    List<Optional<Exception>> rejections = new ArrayList<>();
    List<CompletableFuture<?>> commits = new ArrayList<>();
    Map<String, NavigableMap<Long, byte[]>> eventsById = new HashMap<>();
    for (AtomicWrite write : writes) {
      if (write.size() == 1 && write.payload().head().payload() instanceof JournalEntry entry) {
        commits.add(store().append(write.persistenceId(), entry));
        rejections.add(Optional.empty());
        continue;
      }
      try {
        Map<Long, byte[]> events = serialize(write);
        eventsById.computeIfAbsent(write.persistenceId(), id -> new TreeMap<>()).putAll(events);
        rejections.add(Optional.empty());
      } catch (Exception notSerializable) {
        rejections.add(Optional.of(notSerializable));
      }
    }
    eventsById.forEach((id, events) -> commits.add(store().appendEvents(id, events)));
    CompletableFuture<?> all =
        CompletableFuture.allOf(commits.toArray(CompletableFuture<?>[]::new));
    return toScala(all.thenApply(done -> rejections));
  }

  @Override
  public Future<Void> doAsyncDeleteMessagesTo(String id, long toSequence) {
    return toScala(store().releaseUpTo(id, toSequence).thenRun(() -> {}));
  }

  @Override
  public Future<Long> doAsyncReadHighestSequenceNr(String id, long fromSequence) {
    return toScala(store().highest(id));
  }

  @Override
  public Future<Void> doAsyncReplayMessages(
      String id, long from, long to, long max, Consumer<PersistentRepr> each) {
    AtomicLong wanted = new AtomicLong(max);
    Runnable replay =
        () -> store().replay(id, from, to, entry -> replayOne(id, entry, wanted, each));
    return toScala(CompletableFuture.runAsync(replay, store().readers()));
  }

  private EntryStore store() {
    return STORES.get(pluginId);
  }

  private boolean replayOne(
      String id, JournalEntry entry, AtomicLong wanted, Consumer<PersistentRepr> each) {
    boolean skipped = entry.kind() == JournalEntry.Kind.EVENT && entry.payload().length == 0;
    if (!skipped && wanted.getAndDecrement() > 0) {
      each.accept(deserialize(id, entry));
    }
    return wanted.get() > 0;
  }

  private Map<Long, byte[]> serialize(AtomicWrite write) {
    Map<Long, byte[]> events = new HashMap<>();
    for (PersistentRepr event : CollectionConverters.asJava(write.payload())) {
      // There is no query by tag, so tags are dropped.
      Object payload =
          event.payload() instanceof Tagged tagged ? tagged.payload() : event.payload();
      PersistentRepr stored = event.withPayload(payload).withTimestamp(System.currentTimeMillis());
      events.put(event.sequenceNr(), serialization.serialize(stored).get());
    }
    return events;
  }

  private PersistentRepr deserialize(String id, JournalEntry entry) {
    if (entry.kind() == JournalEntry.Kind.EVENT) {
      return serialization.deserialize(entry.payload(), PersistentRepr.class).get();
    }
    String writer = "claim-" + entry.claimant();
    return PersistentRepr.apply(entry, entry.sequence(), id, "", false, null, writer);
  }

  /** Unlike the standard conversion, it hands Pekko the failure itself, not its wrapper. */
  private static <T> Future<T> toScala(CompletionStage<? extends T> result) {
    Promise<T> promise = Futures.promise();
    result.handle(
        (value, failure) ->
            failure == null
                ? promise.success(value)
                : promise.failure(JournalFailures.explain("The journal", failure)));
    return promise.future();
  }
}
