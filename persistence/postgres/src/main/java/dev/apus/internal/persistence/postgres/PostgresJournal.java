package dev.apus.internal.persistence.postgres;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.JournalSnapshot;
import dev.apus.internal.persistence.LedgerFeed;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.Threads;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.persistence.spill.TemporarySpill;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Ledgers write through {@code pekko-persistence-jdbc}, past the fence in {@code schema-1.sql}.
 * Reading is done here, since the plugin's replay cannot be bounded by size.
 */
final class PostgresJournal implements SharedJournal {
  private final NodeConnections connections;
  private final String pluginId;
  private final Config config;
  private final TemporarySpill spill = new TemporarySpill();
  private final ScheduledExecutorService cleaner =
      Executors.newSingleThreadScheduledExecutor(work -> Threads.daemon("cleaner", work));

  @SuppressWarnings("FutureReturnValueIgnored") // Cleaning ends with its thread.
  PostgresJournal(NodeConnections connections) {
    this.connections = connections;
    pluginId = LedgerDao.JOURNALS.register(new LedgerStore(connections));
    ClassLoader loader = PostgresJournal.class.getClassLoader();
    config =
        ConfigFactory.parseMap(Map.of(LedgerDao.ID_SETTING, pluginId))
            .withFallback(ConfigFactory.parseResources(PostgresJournal.class, "plugin.conf"))
            .withFallback(ConfigFactory.defaultReference(loader).getConfig("jdbc-journal"))
            .atPath(pluginId);
    cleaner.scheduleWithFixedDelay(new LedgerCleaner(connections), 1, 1, TimeUnit.SECONDS);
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
    return connections.use(
        connection -> SchemaMigrations.identityIn(connection, connections.subject()));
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
  public boolean takeLease(String job, String node, Duration lapse, Predicate<List<Lease>> allow) {
    return connections.use(connection -> LeaseRows.take(connection, job, node, lapse, allow));
  }

  @Override
  public void renewLeases(Collection<String> jobs, String node) {
    connections.perform(connection -> LeaseRows.renew(connection, jobs, node));
  }

  @Override
  public void releaseLease(String job, String node) {
    connections.perform(connection -> LeaseRows.release(connection, job, node));
  }

  @Override
  public void requireNotElsewhere(String job) {
    if (!connections.namesSchema()) {
      connections.perform(
          connection -> OtherSchemas.requireNoneHolds(connection, connections.subject(), job));
    }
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
    return connections.use(connection -> EntryStatements.range(connection, ledgerId));
  }

  @Override
  public CompletionStage<List<JournalEntry>> fetch(
      String ledgerId, long from, long to, int maxBytes) {
    return connections
        .submit(connection -> EntryStatements.page(connection, ledgerId, from, to, maxBytes))
        .exceptionallyCompose(
            failure -> CompletableFuture.failedFuture(connections.explain(failure)));
  }

  @Override
  public <T> T withSnapshot(String prefix, Function<JournalSnapshot, T> reading) {
    return connections.use(
        connection -> reading.apply(TransactionSnapshot.begin(connections, connection, prefix)));
  }

  @Override
  public void add(LedgerFeed ledgers) {
    connections.perform(connection -> new LedgerCopier(connections, connection).copy(ledgers));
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
    LedgerDao.JOURNALS.unregister(pluginId);
    cleaner.shutdownNow();
    connections.close();
    spill.close();
  }

  private <T> List<T> query(Statements.RowMapper<T> each, String sql, Object... values) {
    return connections.use(connection -> Statements.query(connection, each, sql, values));
  }
}
