package dev.apus.spring;

import static dev.apus.spring.Shop.reportOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.TableView;
import dev.apus.localpostgres.FreePorts;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.spring.Shop.Order;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class JournalTest {
  record Till(Inbox<Order> orders, TableView<String, Long> totalSpent, Job job, Engine engine) {}

  private final String url = LocalPostgres.shared().newDatabase();
  private final JdbcTemplate admin = new JdbcTemplate(new DriverManagerDataSource(url));
  private final ApplicationContextRunner shop =
      Shop.RUNNER.withBean(Pipeline.class, Shop::pipeline).withBean(Till.class);
  private final ApplicationContextRunner onDataSource =
      shop.withPropertyValues("apus.journal.use-data-source=true");

  @Test
  void theJournalFollowsThePoolsLoginRoleAndSchemaWithoutUsingItsConnections() {
    admin.execute(
        """
        CREATE ROLE owner; CREATE ROLE till LOGIN PASSWORD 's3cret &=?' NOINHERIT IN ROLE owner;
        CREATE SCHEMA shop AUTHORIZATION owner""");
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url.replace("user=apus", "socketTimeout=0&ApplicationName=till"));
    pool.setUsername("till");
    pool.setPassword("s3cret &=?");
    pool.setSchema("shop");
    pool.setConnectionInitSql("SET ROLE owner");
    pool.setMaximumPoolSize(1);
    pool.addDataSourceProperty("cachePrepStmts", true);

    onDataSource
        .withBean(DataSource.class, () -> pool)
        .run(
            context -> {
              try (Connection only = pool.getConnection()) {
                context.getBean(Till.class).orders.sendAndWait(new Order("ann", 5));

                assertThat(
                        new JdbcTemplate(new SingleConnectionDataSource(only, true))
                            .queryForObject(
                                "SHOW idle_in_transaction_session_timeout", String.class))
                    .isEqualTo("0");
              }
              context.getBean(Till.class).job.catchUpAndWait();
            });

    assertThat(pool.isClosed()).isTrue();
    assertThat(
            admin.queryForList(
                "SELECT schemaname || ' ' || tableowner FROM pg_tables WHERE tablename = 'apus_head'",
                String.class))
        .containsExactly("shop owner");

    String address = "127.0.0.1:" + FreePorts.next();
    shop.withPropertyValues(
            "apus.journal.url=" + url,
            "apus.journal.schema=shop",
            "apus.cluster.address=" + address,
            "apus.cluster.seeds=" + address,
            "apus.build=2.4.0")
        .run(
            context -> {
              Till till = context.getBean(Till.class);

              assertThat(till.totalSpent.get("ann")).contains(5L);
              assertThat(till.engine.jobs()).containsExactly("shop");
              assertThat(till.job.status().nodes())
                  .singleElement()
                  .matches(node -> node.address().endsWith(address))
                  .matches(node -> node.build().contains("2.4.0"));
            });
  }

  @Test
  void theDriversOwnDataSourceIsUnderstoodInsideAPool() {
    admin.execute("CREATE ROLE clerk LOGIN PASSWORD 'other'; CREATE SCHEMA AUTHORIZATION clerk");
    PGSimpleDataSource plain = new PGSimpleDataSource();
    plain.setUrl(url);
    plain.setUser("clerk");
    plain.setPassword("other");
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(plain);

      Engine.embedded(DataSourceLogin.of(pool).toDatabase(null), Settings.defaults()).close();
    }

    assertThat(admin.queryForObject("SELECT count(*) FROM clerk.apus_schema", Long.class)).isOne();
  }

  @Test
  void aDataSourceThatCannotBeFollowedIsRefused() {
    DataSource unknown =
        new AbstractDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            return DriverManager.getConnection(url);
          }

          @Override
          public Connection getConnection(String user, String password) throws SQLException {
            return getConnection();
          }
        };
    DataSource refused = new DriverManagerDataSource(url.replace("=apus", "=nobody"), null, "pw-1");

    assertThat(reportOf(onDataSource.withBean(DataSource.class, () -> unknown)))
        .contains("cannot tell how", "apus.journal.url");
    assertThat(reportOf(onDataSource.withBean(DataSource.class, () -> refused)))
        .contains("cannot use the application's DataSource", "nobody")
        .doesNotContain("pw-1");
  }
}
