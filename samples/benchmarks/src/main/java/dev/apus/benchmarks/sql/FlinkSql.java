package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.flink.LocalFlink;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Shared;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.Column;

/**
 * One job of a query on Flink SQL.
 *
 * @param isChecked whether all results are needed, which a warm-up does not wait for
 */
record FlinkSql(SqlQuery query, Trial trial, boolean isChecked) {
  /** For the last events to reach their window, and for that window's timers to fire. */
  private static final long MARGIN_MILLIS = 1000;

  /** Runs until the events end. */
  void run(Path folder) throws Exception {
    TableEnvironment flink =
        StreamTableEnvironment.create(LocalFlink.environment(folder, FlinkTuning.optionsOf(query)));
    String id = Shared.of(FlinkSql.class, this).id().toString();
    String connector =
        "WITH ('connector' = '%s', '%s' = '%s')"
            .formatted(FlinkSqlConnector.NAME, FlinkSqlConnector.JOB.key(), id);
    String watermark = query.hasEventTime() ? ", WATERMARK FOR created AS SOURCE_WATERMARK()" : "";
    flink.executeSql(
        "CREATE TABLE events (%s%s) %s".formatted(RowDataForm.COLUMNS, watermark, connector));
    RowDataForm.VIEWS.forEach(
        (name, text) -> flink.executeSql("CREATE VIEW " + name + " AS " + text));
    flink.executeSql("CREATE TABLE side_input (id BIGINT, note STRING) " + connector);
    flink.createTemporarySystemFunction("count_char", FlinkCountChar.class);

    Table result = flink.sqlQuery(FlinkTuning.textOf(query));
    result
        .executeInsert(
            TableDescriptor.forConnector(FlinkSqlConnector.NAME)
                .option(FlinkSqlConnector.JOB, id)
                .schema(nullableSchemaOf(result))
                .build())
        .await();
  }

  /**
   * When a source that has read its last event may end. Flink drops the windows of processing time
   * that are open at the end, so query 12's sources stay until they have closed.
   */
  CompletableFuture<Void> endOfInput() {
    if (query != SqlQuery.Q12 || !isChecked) {
      return CompletableFuture.completedFuture(null);
    }
    long now = System.currentTimeMillis();
    long closes = Rules.windowOf(now + MARGIN_MILLIS) + Rules.WINDOW.toMillis();
    return CompletableFuture.runAsync(
        () -> {},
        CompletableFuture.delayedExecutor(closes + MARGIN_MILLIS - now, TimeUnit.MILLISECONDS));
  }

  /** With no column that is NOT NULL, Flink adds no step to enforce it. */
  private static Schema nullableSchemaOf(Table result) {
    Schema.Builder schema = Schema.newBuilder();
    for (Column column : result.getResolvedSchema().getColumns()) {
      schema.column(
          column.getName(),
          column.getDataType().nullable().getLogicalType().asSerializableString());
    }
    return schema.build();
  }
}
