package dev.apus.internal.drivers.node;

import dev.apus.ApusException;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.protocol.log.LogCursor;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.log.LogRecordDecoder;
import dev.apus.pekko.ApusReadJournal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.stream.javadsl.Source;

/** See {@link ApusReadJournal}. */
final class LogQueries implements ApusReadJournal {
  private static final int PAGE_EVENTS = 1024;
  private static final int PAGE_BYTES = 1 << 20;
  private static final long POLL_MILLIS = 50;

  private final Journal journal;
  private final Executor readers;
  private final Map<String, LogSpec> retained = new ConcurrentHashMap<>();

  LogQueries(Journal journal, Executor readers) {
    this.journal = journal;
    this.readers = readers;
  }

  void learn(Graph graph) {
    LogSpec.allOf(graph).values().stream()
        .filter(
            spec ->
                Journals.explained(
                    Journals.logOf(journal, graph.name(), spec.storedName())::hasRetention))
        .forEach(spec -> retained.put(graph.name() + "/" + spec.name(), spec));
  }

  @Override
  public Source<String, NotUsed> currentPersistenceIds() {
    return Source.fromIterator(() -> new TreeSet<>(retained.keySet()).iterator());
  }

  @Override
  public Source<EventEnvelope, NotUsed> currentEventsByPersistenceId(
      String id, long from, long to) {
    return events(id, from, to, /* live= */ false);
  }

  @Override
  public Source<EventEnvelope, NotUsed> eventsByPersistenceId(String id, long from, long to) {
    return events(id, from, to, /* live= */ true);
  }

  private Source<EventEnvelope, NotUsed> events(String id, long from, long to, boolean live) {
    return Source.<List<EventEnvelope>, LogScan>unfoldResourceAsync(
            () -> CompletableFuture.supplyAsync(() -> new LogScan(id, from, to, live), readers),
            reading ->
                CompletableFuture.supplyAsync(
                    reading::page,
                    reading.isCaughtUp
                        ? CompletableFuture.delayedExecutor(
                            POLL_MILLIS, TimeUnit.MILLISECONDS, readers)
                        : readers),
            reading -> CompletableFuture.completedFuture(Done.done()))
        .mapConcat(page -> page);
  }

  /** One run of one query. */
  private final class LogScan {
    volatile boolean isCaughtUp;
    private final String id;
    private final LogCursor cursor;
    private final LogRecordDecoder<?> items;
    private final long last;
    private long read;

    LogScan(String id, long from, long to, boolean live) {
      LogSpec spec = retained.get(id);
      if (spec == null) {
        throw new ApusException(
            "No job of this engine retains a stream '"
                + id
                + "'. Start its job first. There are "
                + new TreeSet<>(retained.keySet())
                + ".");
      }
      LogReader log = Journals.logOf(journal, id.substring(0, id.indexOf('/')), spec.storedName());
      this.id = id;
      cursor = from <= 0 ? LogCursor.fromFirstRetained(log) : LogCursor.fromIndex(log, from - 1);
      items = new LogRecordDecoder<>(log, spec.codec());
      last = live ? to : Math.min(to, log.endIndex());
      read = cursor.position().index();
    }

    Optional<List<EventEnvelope>> page() {
      List<EventEnvelope> page = new ArrayList<>();
      isCaughtUp = false;
      long bytes = 0;
      while (read < last && page.size() < PAGE_EVENTS && bytes < PAGE_BYTES && !isCaughtUp) {
        LogCursor.Item item = cursor.next();
        if (item == null) {
          isCaughtUp = true;
        } else {
          read = item.index() + 1;
          bytes += item.bytes().length;
          page.add(
              EventEnvelope.apply(Offset.sequence(read), id, read, items.read(item), item.time()));
        }
      }
      return page.isEmpty() && read >= last ? Optional.empty() : Optional.of(page);
    }
  }
}
