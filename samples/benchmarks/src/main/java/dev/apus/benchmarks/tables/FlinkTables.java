package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.flink.LocalFlink;
import dev.apus.benchmarks.workload.Shared;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Runs a query on Flink's table planner, which has top-N only in SQL. */
final class FlinkTables {
  private static final Map<String, String> OPTIONS =
      Map.of(
          "table.exec.mini-batch.enabled", "true",
          "table.exec.mini-batch.allow-latency", "5 s",
          "table.exec.mini-batch.size", "1000000",
          // Each ends a mini-batch and copies all state, so the usual second would cost a third of
          // the rate.
          "execution.checkpointing.interval", "10 s",
          // The digest adds changes up in any order, which spares Flink a step with state.
          "table.exec.sink.upsert-materialize", "NONE");

  private FlinkTables() {}

  /** Runs until the changes end. */
  static void run(TableTrial trial, Path folder) throws Exception {
    TableEnvironment flink = StreamTableEnvironment.create(LocalFlink.environment(folder, OPTIONS));
    String connector =
        "WITH ('connector' = '%s', 'trial' = '%s')"
            .formatted(FlinkConnector.NAME, Shared.of(TableTrial.class, trial).id());
    for (Edits.Input input : Edits.Input.values()) {
      flink.executeSql(
          "CREATE TABLE %s (id BIGINT PRIMARY KEY NOT ENFORCED, parent BIGINT, amount BIGINT) %s"
              .formatted(input, connector));
    }
    flink.executeSql("CREATE TABLE digest (a BIGINT, b BIGINT, c BIGINT) " + connector);
    flink.executeSql("INSERT INTO digest " + sqlOf(trial.query)).await();
  }

  private static String sqlOf(TableQuery query) {
    return switch (query) {
      case AGGREGATE -> "SELECT parent, SUM(amount), CAST(0 AS BIGINT) FROM ORDERS GROUP BY parent";
      case JOIN ->
          "SELECT o.id, c.parent, o.amount FROM ORDERS o JOIN CUSTOMERS c ON o.parent = c.id";
      case TOP ->
          """
          SELECT id, parent, amount FROM (
            SELECT *, ROW_NUMBER() OVER (PARTITION BY parent ORDER BY amount DESC, id) AS place FROM ORDERS)
          WHERE place <=\s"""
              + TableQuery.TOP_SIZE;
    };
  }
}
