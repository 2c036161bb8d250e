package dev.apus.jdbc;

import static dev.apus.jdbc.Writers.commit;
import static dev.apus.jdbc.Writers.prepare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.UnavailableException;
import dev.apus.jdbc.TestDatabase.Stock;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite and H2, whose errors and commits differ from the standard's. */
class EmbeddedDatabasesTest {
  private static final List<Stock> ONE = List.of(new Stock("a", 1));

  @RegisterExtension final Writers writers = new Writers();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:sqlite:", "jdbc:h2:"})
  void aRefusedRowIsRejectedAndTheOthersAreKept(String scheme) throws Exception {
    TestDatabase database = new TestDatabase(scheme + folder.resolve("db"));
    database.query(
        "CREATE TABLE stock (item_name varchar(9) UNIQUE, amount int CHECK (amount > 0))");
    List<Stock> records =
        List.of(new Stock("a", 1), new Stock("b", -1), new Stock("a", 2), new Stock("c", 3));
    assertThatThrownBy(() -> prepare(writers.open(database.inserting()), 1, records))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("amount=-1");
    commit(writers.open(database.inserting().rejectingTo("refused")), 1, records);
    assertThat(database.stock()).containsExactly("a 1", "c 3");
    assertThat(database.query("SELECT record FROM refused")).hasSize(2);
  }

  @Test
  void aBusySqliteIsWaitedFor() throws Exception {
    TestDatabase database =
        new TestDatabase("jdbc:sqlite:" + folder.resolve("db") + "?busy_timeout=10").withStock();
    SinkWriter<Stock, byte[]> writer = writers.open(database.inserting());
    try (Connection other = DriverManager.getConnection(database.url())) {
      OwnStatements.run(other, "BEGIN EXCLUSIVE");
      assertThatThrownBy(() -> prepare(writer, 1, ONE)).isInstanceOf(UnavailableException.class);
      assertThatThrownBy(() -> writers.open(database.inserting()))
          .isInstanceOf(UnavailableException.class);
    }
    commit(writers.open(database.inserting()), 1, ONE);
    assertThat(database.stock()).containsExactly("a 1");
  }

  @Test
  void subtasksTakeTurnsAtSqlite() {
    TestDatabase database = new TestDatabase("jdbc:sqlite:" + folder.resolve("db")).withStock();
    Codec<Stock> codec = Codec.ofRecord(Stock.class);
    Pipeline pipeline = Pipeline.named("turns").parallelism(4);
    pipeline.inbox("in", codec).rebalance().sink("table", database.inserting());
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      Job job = engine.start(pipeline);
      for (int i = 0; i < 40; i++) {
        job.inbox("in", codec).send(new Stock("a", i)).toCompletableFuture().join();
      }
      job.catchUp();
      job.await();
    }
    assertThat(database.stock()).hasSize(40).doesNotHaveDuplicates();
  }

  @Test
  void aCommitSurvivesACrashOfH2AndItsBrokenConnectionIsWaitedFor() throws Exception {
    Server server = Server.createTcpServer("-tcpPort", "0", "-baseDir", folder.toString()).start();
    try {
      new TestDatabase("jdbc:h2:" + folder.resolve("db")).withStock();
      TestDatabase database =
          new TestDatabase("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/./db");
      SinkWriter<Stock, byte[]> writer = writers.open(database.inserting());
      try (Connection other = DriverManager.getConnection(database.url())) {
        commit(writer, 1, ONE);
        other.createStatement().execute("SHUTDOWN IMMEDIATELY");
      }
      assertThat(database.stock()).containsExactly("a 1");
      server.stop();
      assertThatThrownBy(() -> commit(writer, 2, ONE)).isInstanceOf(UnavailableException.class);
      assertThatThrownBy(() -> writers.open(database.inserting()))
          .isInstanceOf(UnavailableException.class);
    } finally {
      server.stop();
    }
  }
}
