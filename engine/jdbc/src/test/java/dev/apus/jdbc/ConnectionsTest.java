package dev.apus.jdbc;

import static dev.apus.jdbc.Writers.commit;
import static dev.apus.jdbc.Writers.prepare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.apus.DataStream;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.UnavailableException;
import dev.apus.jdbc.TestDatabase.Stock;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Sinks take few connections, for a short time, and give them back as they were. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class ConnectionsTest {
  private static final List<Stock> ONE = List.of(new Stock("a", 1));
  private static final String OTHERS =
      " FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()";

  @RegisterExtension final Writers writers = new Writers();

  private final TestDatabase database = TestDatabase.postgres().withStock();

  @Test
  void sixteenSubtasksShareAPoolOfTwoWithTheApplication(@TempDir Path state) throws Exception {
    Codec<Stock> codec = Codec.ofRecord(Stock.class);
    try (HikariDataSource pool = poolOf(2);
        Engine engine = Engine.embedded(state)) {
      Pipeline pipeline = Pipeline.named("guest").parallelism(8);
      DataStream<Stock> spread = pipeline.inbox("in", codec).rebalance();
      spread.sink("one", Jdbc.of(pool).insert("stock", Stock.class));
      spread.sink("two", Jdbc.of(pool).insert("stock", Stock.class));
      Job job = engine.start(pipeline);
      for (int i = 0; i < 50; i++) {
        job.inbox("in", codec).send(new Stock("a", i)).toCompletableFuture().join();
        pool.getConnection().close();
      }
      await().atMost(Duration.ofMinutes(1)).until(() -> database.stock().size() == 100);
      await().until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
      assertThat(job.status().restarts()).isZero();
    }
  }

  /** No epoch is published until all are prepared, as if the journal were away. */
  @Test
  void allSinksOfAPoolHoldAtMostFourAndNotForLong() throws Exception {
    try (HikariDataSource pool = poolOf(10)) {
      List<SinkWriter<Stock, byte[]>> all =
          IntStream.range(0, 6)
              .mapToObj(i -> writers.open(Jdbc.of(pool).insert("stock", Stock.class), 1, i))
              .toList();
      List<byte[]> staged = new ArrayList<>();
      for (SinkWriter<Stock, byte[]> writer : all) {
        staged.add(prepare(writer, 1, ONE));
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isLessThanOrEqualTo(4);
      }
      assertThat(database.stock()).isEmpty();
      for (int i = 0; i < all.size(); i++) {
        all.get(i).publish(staged.get(i));
      }
      assertThat(database.stock()).hasSize(6);
    }
  }

  @Test
  void aWriterThatWaitsForTheJournalDoesNotKeepARowLocked() throws Exception {
    database.query("CREATE UNIQUE INDEX ON stock (item_name)");
    JdbcSink<Stock> sink = Jdbc.at(database.url()).upsert("stock", Stock.class, "itemName");
    SinkWriter<Stock, byte[]> slow = writers.open(sink, 1, 0);
    byte[] staged = prepare(slow, 1, ONE);
    commit(writers.open(sink, 1, 1), 1, List.of(new Stock("a", 2)));
    assertThat(database.stock()).containsExactly("a 2");
    slow.publish(staged);
    assertThat(database.stock()).containsExactly("a 1");
  }

  @Test
  void aUrlLogsInOnceAndClosingGivesEverythingBack() throws Exception {
    SinkWriter<Stock, byte[]> writer =
        writers.open(
            Jdbc.at(database.url())
                .execute(
                    "INSERT INTO stock VALUES (?, pg_backend_pid())",
                    Codec.ofRecord(Stock.class),
                    (stock, statement) -> statement.setString(1, stock.itemName())));
    for (int epoch = 1; epoch <= 3; epoch++) {
      commit(writer, epoch, ONE);
    }
    prepare(writer, 4, ONE);
    writer.close();
    await().until(() -> database.query("SELECT pid" + OTHERS).isEmpty());
    assertThat(database.stock()).hasSize(3).containsOnly(database.stock().get(0));
  }

  @Test
  void anEpochWhoseConnectionIsLostBeforeItsCommitIsSentAgain() throws Exception {
    SinkWriter<Stock, byte[]> writer = writers.open(database.inserting());
    byte[] staged = prepare(writer, 1, ONE);
    database.query("SELECT pg_terminate_backend(pid)" + OTHERS);
    try {
      writer.publish(staged);
    } catch (UnavailableException lost) {
      writers.open(database.inserting()).publish(staged);
    }
    assertThat(database.stock()).containsExactly("a 1");
  }

  /** This pool has one connection, and resets nothing itself. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aConnectionComesBackWithItsSettings(boolean autoCommit) throws Exception {
    try (Connection only = DriverManager.getConnection(database.url())) {
      OwnStatements.run(only, "SET TIME ZONE 'Asia/Tokyo'; SET synchronous_commit = off");
      only.setAutoCommit(autoCommit);
      SinkWriter<Stock, byte[]> writer =
          writers.open(Jdbc.of(lending(only)).insert("stock", Stock.class));
      commit(writer, 1, ONE);
      assertThatThrownBy(() -> prepare(writer, 2, List.of(new Stock("far too long", 1))))
          .hasMessageContaining("refuses a record");

      assertThat(only.getAutoCommit()).isEqualTo(autoCommit);
      assertThat(only.getNetworkTimeout()).isZero();
      assertThat(database.query("SELECT state" + OTHERS)).containsOnly("idle");
      try (Statement statement = only.createStatement();
          ResultSet row =
              statement.executeQuery(
                  "SELECT concat_ws(' ', current_setting('TimeZone'), current_setting('synchronous_commit'), current_setting('idle_in_transaction_session_timeout'))")) {
        assertThat(row.next()).isTrue();
        assertThat(row.getString(1)).isEqualTo("Asia/Tokyo off 0");
      }
    }
  }

  @Test
  void aPoolThatIsUsedUpIsWaitedFor() throws Exception {
    try (HikariDataSource pool = poolOf(1)) {
      pool.setConnectionTimeout(250);
      JdbcSink<Stock> sink = Jdbc.of(pool).insert("stock", Stock.class);
      Connection taken = pool.getConnection();
      for (int i = 0; i <= ConnectionLender.MAX_CONNECTIONS; i++) {
        assertThatThrownBy(() -> writers.open(sink)).hasMessageContaining("is unavailable");
      }
      taken.close();
      pool.setConnectionTimeout(30_000);
      commit(writers.open(sink), 1, ONE);
    }
    assertThat(database.stock()).hasSize(1);
  }

  private HikariDataSource poolOf(int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(database.url());
    pool.setMaximumPoolSize(size);
    return pool;
  }

  private static DataSource lending(Connection connection) {
    ClassLoader loader = ConnectionsTest.class.getClassLoader();
    Object unclosable =
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) ->
                method.getName().equals("close") ? null : method.invoke(connection, arguments));
    return new PGSimpleDataSource() {
      @Override
      public Connection getConnection() {
        return (Connection) unclosable;
      }
    };
  }
}
