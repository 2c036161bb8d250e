package dev.apus.persistence.postgres;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.persistence.Cursor;
import dev.apus.persistence.Failures;
import dev.apus.persistence.Journal;
import dev.apus.persistence.JournalEntry;
import dev.apus.persistence.JournalException;
import dev.apus.persistence.LedgerRecord;
import dev.apus.persistence.SharedJournal;
import dev.apus.persistence.SpillStore;
import dev.apus.persistence.TemporarySpill;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ledgers write through {@code pekko-persistence-jdbc}, past the fence in {@code schema-1.sql}.
 * Reading is done here, since the plugin's replay cannot be bounded by size.
 */
final class PostgresJournal implements SharedJournal {
  private static final int READERS = 3;
  private static final int MAX_PAGE_ENTRIES = 1024;

  /** One statement, so that the head is of the same moment as the rows. */
  private static final String PAGE =
      """
      SELECT head.keep_from, page.event_payload
      FROM apus_head head LEFT JOIN (
        SELECT sequence_number, event_payload,
          sum(octet_length(event_payload)) OVER (ORDER BY sequence_number) - octet_length(event_payload) AS before
        FROM apus_journal WHERE persistence_id = ? AND sequence_number BETWEEN ? AND ?
      ) page ON page.before < ?
      WHERE head.persistence_id = ? ORDER BY page.sequence_number""";

  private record PageRow(long keepFrom, byte @Nullable [] entry) {}

  private final Connections connections;
  private final String pluginId;
  private final Config config;
  private final TemporarySpill spill = new TemporarySpill();
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(
          READERS + 1,
          work -> {
            Thread thread = new Thread(work, "apus-journal-reader");
            thread.setDaemon(true);
            return thread;
          });

  @SuppressWarnings("FutureReturnValueIgnored") // Cleaning ends with its threads.
  PostgresJournal(Connections connections) {
    this.connections = connections;
    pluginId = PluginDataSource.register(connections.pool());
    ClassLoader loader = PostgresJournal.class.getClassLoader();
    config =
        ConfigFactory.parseMap(Map.of("slick.db.properties.pluginId", pluginId))
            .withFallback(ConfigFactory.parseResources(PostgresJournal.class, "plugin.conf"))
            .withFallback(ConfigFactory.defaultReference(loader).getConfig("jdbc-journal"))
            .atPath(pluginId);
    threads.scheduleWithFixedDelay(new Cleaning(connections), 1, 1, TimeUnit.SECONDS);
  }

  @Override
  public String pluginId() {
    return pluginId;
  }

  @Override
  public Config config() {
    return config;
  }

  @Override
  public String identity() {
    return connections.use(Tables::identityIn);
  }

  @Override
  public void noteAlive(String cluster, String node) {
    query(
        row -> true,
        """
        INSERT INTO apus_node VALUES (?, ?, now())
        ON CONFLICT (cluster, node) DO UPDATE SET seen = now() RETURNING 1""",
        cluster,
        node);
  }

  @Override
  public List<String> nodesAlive(String cluster, Duration within) {
    return query(
        row -> row.getString(1),
        "SELECT node FROM apus_node WHERE cluster = ? AND seen > now() - ? * interval '1 ms'",
        cluster,
        within.toMillis());
  }

  @Override
  public SortedSet<String> ledgerIds() {
    return new TreeSet<>(
        query(
            row -> row.getString(1),
            "SELECT persistence_id FROM apus_head WHERE last_record >= keep_from"));
  }

  @Override
  public Range range(String ledgerId) {
    return query(
            row -> new Range(row.getLong(1), row.getLong(2)),
            "SELECT keep_from, highest FROM apus_head WHERE persistence_id = ?",
            ledgerId)
        .stream()
        .findFirst()
        .orElse(new Range(1, 0));
  }

  @Override
  public CompletionStage<List<JournalEntry>> fetch(
      String ledgerId, long from, long to, int maxBytes) {
    try {
      return CompletableFuture.supplyAsync(() -> page(ledgerId, from, to, maxBytes), threads);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(
          Failures.unavailable(connections.subject(), "has been closed"));
    }
  }

  @Override
  public void read(String ledgerId, Consumer<LedgerRecord> each) {
    Range range = range(ledgerId);
    for (Cursor cursor = new Cursor(ledgerId, range.first(), range.last()); !cursor.isDone(); ) {
      List<JournalEntry> page = page(ledgerId, cursor.next(), cursor.last(), Cursor.PAGE_BYTES);
      cursor.advance(page);
      page.stream()
          .filter(entry -> entry.kind() == JournalEntry.Kind.RECORD)
          .forEach(entry -> each.accept(new LedgerRecord(entry.sequence(), entry.payload())));
    }
  }

  @Override
  public void copyFrom(Journal source, Collection<String> ledgerIds) {
    connections.use(connection -> new Copying(source, connection).copy(ledgerIds));
  }

  @Override
  public SpillStore newSpillStore() {
    return spill.newStore();
  }

  @Override
  public JournalException explain(String ledgerId, Throwable failure) {
    return SqlFailures.ofLedger(ledgerId, failure);
  }

  @Override
  public void close() {
    PluginDataSource.unregister(pluginId);
    // Reads that are waiting still run, and fail for want of a connection.
    threads.shutdown();
    connections.pool().close();
    spill.close();
  }

  private List<JournalEntry> page(String id, long from, long to, int maxBytes) {
    long last =
        Math.min(to, from + Math.min(MAX_PAGE_ENTRIES - 1, maxBytes / JournalEntry.HEADER_BYTES));
    List<JournalEntry> page = new ArrayList<>();
    for (PageRow row :
        query(
            found -> new PageRow(found.getLong(1), found.getBytes(2)),
            PAGE,
            id,
            from,
            last,
            maxBytes,
            id)) {
      if (from < row.keepFrom) {
        throw Failures.fenced(id, "record " + from + " was released while it was being read");
      }
      if (row.entry != null) {
        page.add(JournalEntry.decode(id, row.entry));
      }
    }
    return page;
  }

  private <T> List<T> query(Connections.Row<T> each, String sql, Object... values) {
    return connections.use(connection -> Connections.query(connection, each, sql, values));
  }
}
