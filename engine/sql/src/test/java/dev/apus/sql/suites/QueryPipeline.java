package dev.apus.sql.suites;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.DataStream;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.sql.Column;
import dev.apus.sql.Query;
import dev.apus.sql.Row;
import dev.apus.sql.RowSource;
import dev.apus.sql.Sql;
import dev.apus.sql.Weighted;
import dev.apus.testkit.PipelineDriver;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pipeline with one query, and a source for each table that the query reads. */
final class QueryPipeline {
  private static final Duration CENTURY = Duration.ofDays(36_500);

  final Pipeline pipeline = Pipeline.named("test");
  final Query query;

  /** The tables that have a source, with the columns that it has. */
  private final Map<String, Opened> opened = new LinkedHashMap<>();

  record Opened(InputTable table, List<Column> columns, SourceStream<Row> stream) {}

  QueryPipeline(String text, List<InputTable> tables) {
    Sql sql = Sql.of(pipeline);
    tables.forEach(table -> table.register(sql, sourceOf(table)));
    query = sql.query("q", text);
  }

  Map<String, Opened> opened() {
    return opened;
  }

  /** Sends the records of each partition together, unless the query does not read the table. */
  void send(PipelineDriver driver, InputTable table) {
    Opened source = opened.get(table.name());
    for (int i = 0; source != null && i < table.partitions().size(); i++) {
      List<Row> records = table.project(table.partitions().get(i), source.columns());
      driver.input(source.stream()).partition(i).sendTogether(records);
    }
  }

  /** The result, as the stream of its rows or changes adds up. */
  Table<Row, Long> toSumOfStream() {
    Codec<Row> codec = Row.codec(query.columns());
    int width = query.columns().size();
    DataStream<KeyValue<Row, Long>> sums =
        query.isChanging()
            ? query
                .toRowChanges()
                .keyBy(change -> Rows.first(width, change.row()), codec)
                .sum("sums", Weighted::weight)
            : query.toRows().keyBy(row -> Rows.first(width, row), codec).count("sums");
    return sums.keyBy(KeyValue::key, codec)
        .toTable("latest")
        .map("counts", Long.class, (row, sum) -> sum.value());
  }

  /** The rows with these counts, in the query's order if it has one. */
  List<Row> rowsOf(Map<Row, Long> counts) {
    Map<Row, Long> sums = new LinkedHashMap<>();
    Map<Row, Row> spellings = new HashMap<>();
    counts.forEach(
        (row, count) -> {
          // A stream may add 2.5 and take back 2.50.
          Row spelling = spellings.computeIfAbsent(Rows.canonical(row), unused -> row);
          sums.merge(spelling, count, Long::sum);
        });
    List<Row> rows = new ArrayList<>();
    sums.forEach(
        (row, count) -> {
          assertThat(count).as("How often %s occurs", Rows.values(row)).isNotNegative();
          rows.addAll(Collections.nCopies(Math.toIntExact(count), row));
        });
    query.order().ifPresent(rows::sort);
    return rows.stream().map(row -> Rows.first(query.columns().size(), row)).toList();
  }

  private RowSource sourceOf(InputTable table) {
    return new RowSource() {
      @Override
      public List<Column> columns() {
        return table.columns();
      }

      @Override
      public DataStream<Row> open(List<Column> wanted, Optional<Column> time) {
        List<List<Row>> records =
            table.partitions().stream().map(partition -> table.project(partition, wanted)).toList();
        SourceStream<Row> stream =
            pipeline.source(table.name(), new ListSource<>(Row.codec(wanted), records));
        opened.put(table.name(), new Opened(table, wanted, stream));
        return time.isEmpty()
            ? stream
            : stream.watermarks(watermarksOn(wanted.indexOf(time.get())));
      }
    };
  }

  private static Watermarks<Row> watermarksOn(int column) {
    return Watermarks.<Row>of(row -> (Instant) requireNonNull(row.get(column)), InputTable.DELAY)
        .trustingUpTo(CENTURY);
  }
}
