package dev.apus.sql.suites;

import static java.util.stream.Collectors.toMap;

import dev.apus.KeyValue;
import dev.apus.Table;
import dev.apus.sql.Query;
import dev.apus.sql.Row;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.TestSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One query in the testkit's driver. Its tables are empty until records are sent. */
final class QueryRun implements AutoCloseable {
  /** For tests of answers, which other tests put under faults. */
  static final TestSettings CHEAP =
      TestSettings.defaults().withParallelism(1).withoutCrashes().withoutDeterminismCheck();

  final PipelineDriver driver;
  final Query query;
  private final QueryPipeline built;
  private final Table<Row, Long> counts;

  QueryRun(QueryPipeline built, Table<Row, Long> counts, TestSettings settings) {
    this.built = built;
    this.counts = counts;
    query = built.query;
    TestSettings partitioned = settings;
    for (QueryPipeline.Opened source : built.opened().values()) {
      InputTable table = source.table();
      partitioned = partitioned.withPartitions(table.name(), table.partitions().size());
    }
    driver = PipelineDriver.start(built.pipeline, partitioned);
  }

  /** Starts one with several subtasks, which crashes after each input. */
  static QueryRun start(String text, InputTable... tables) {
    return start(TestSettings.defaults(), text, List.of(tables));
  }

  static QueryRun start(TestSettings settings, String text, List<InputTable> tables) {
    QueryPipeline built = new QueryPipeline(text, tables);
    return new QueryRun(built, built.query.toRowCounts(), settings);
  }

  /** The final result over the tables' own records. */
  static List<Row> answer(String text, InputTable... tables) {
    try (QueryRun run = start(CHEAP, text, List.of(tables))) {
      return run.sendAll().finish();
    }
  }

  /** Sends the records that the tables came with. */
  QueryRun sendAll() {
    for (QueryPipeline.Opened source : built.opened().values()) {
      send(source.table());
    }
    return this;
  }

  QueryRun send(InputTable table) {
    built.send(driver, table);
    return this;
  }

  /** Sends one record. */
  QueryRun send(InputTable table, @Nullable Object... values) {
    return send(table.with(Rows.of(values)));
  }

  /** The result as it stands. */
  List<Row> rows() {
    return built.rowsOf(driver.scan(counts));
  }

  /** The result as an application reads it, which fails while an error stands. */
  List<Row> read() {
    return built.rowsOf(
        counts.in(driver.job()).scan().collect(toMap(KeyValue::key, KeyValue::value)));
  }

  /** Ends the input, and gives the final result. */
  List<Row> finish() {
    driver.endInput();
    return rows();
  }

  @Override
  public void close() {
    driver.close();
  }
}
