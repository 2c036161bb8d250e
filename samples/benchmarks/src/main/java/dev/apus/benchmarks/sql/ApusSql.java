package dev.apus.benchmarks.sql;

import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.benchmarks.apus.Jobs;
import dev.apus.benchmarks.nexmark.apus.ApusEventSource;
import dev.apus.benchmarks.nexmark.apus.ApusRowSink;
import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.nexmark.workload.RowDigest;
import dev.apus.benchmarks.nexmark.workload.RowTally;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.sql.FullEvent.Auction;
import dev.apus.benchmarks.sql.FullEvent.Bid;
import dev.apus.benchmarks.sql.FullEvent.Person;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.files.Csv;
import dev.apus.sql.Query;
import dev.apus.sql.Sql;
import dev.apus.sql.SqlInput;
import dev.apus.sql.Weighted;
import dev.apus.time.Watermarks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a query on Apus SQL. */
final class ApusSql {
  record SideInput(long id, String note) {}

  private ApusSql() {}

  /** Runs until the events end. */
  static void run(SqlQuery query, Trial trial, Path folder) throws IOException {
    Pipeline pipeline = Pipeline.named("nexmark").parallelism(Generator.PARTITIONS);
    SourceStream<FullEvent> events =
        pipeline.source(
            "events", new ApusEventSource<>(trial, Codec.of(FullEvent.class), RecordForm::new));
    if (query.hasEventTime()) {
      events.watermarks(Watermarks.of(FullEvent::created, Rules.WATERMARK_DELAY));
    }
    Sql sql = Sql.of(pipeline);
    if (reads(query, "person")) {
      register(sql, query, events, "person", Person.class);
    }
    if (reads(query, "auction")) {
      register(sql, query, events, "auction", Auction.class);
    }
    if (reads(query, "bid")) {
      register(sql, query, events, "bid", Bid.class);
    }
    if (reads(query, "side_input")) {
      Path file = writeSideInput(folder);
      sql.register("side_input", pipeline.source("side-input", Csv.read(file, SideInput.class)))
          .primaryKey("id");
    }
    sql.function("count_char", String.class, String.class, Long.class, SqlQuery::countChar);
    digest(sql, query.text, resultOf(query), trial::publish);
    Jobs.runToEnd(pipeline, folder.resolve("state"));
  }

  /** Adds a query, and a sink that adds up its rows or its changes. */
  static <T extends Row> void digest(
      Sql sql, String text, Class<T> type, Consumer<RowDigest> published) {
    Query query = sql.query("query", text);
    if (query.isChanging()) {
      query
          .toChanges(type)
          .sink("digest", new ApusRowSink<Weighted<T>>(ApusSql::addChange, published));
    } else {
      query.toStream(type).sink("digest", new ApusRowSink<T>(RowTally::add, published));
    }
  }

  private static void addChange(RowTally tally, Weighted<? extends Row> change) {
    tally.add(change.weight() * change.row().added(), change.weight() * change.row().checksum());
  }

  private static boolean reads(SqlQuery query, String table) {
    return Stream.of("FROM ", "JOIN ", "TABLE ")
        .anyMatch(word -> query.text.contains(word + table));
  }

  private static void register(
      Sql sql,
      SqlQuery query,
      DataStream<FullEvent> events,
      String name,
      Class<? extends FullEvent> type) {
    SqlInput table = sql.register(name, events, type);
    if (query.hasEventTime()) {
      table.time("created");
    }
  }

  private static Path writeSideInput(Path folder) throws IOException {
    Stream<String> rows =
        IntStream.range(0, SqlQuery.SIDE_INPUT_ROWS).mapToObj(id -> id + "," + id);
    return Files.write(
        Files.createDirectories(folder).resolve("side-input.csv"),
        Stream.concat(Stream.of("id,note"), rows).toList());
  }

  private static Class<? extends Row> resultOf(SqlQuery query) {
    return switch (query) {
      case Q0, Q7 -> Results.PlainBid.class;
      case Q1 -> Results.EuroBid.class;
      case Q2 -> Results.AuctionPrice.class;
      case Q3 -> Results.LocalItem.class;
      case Q4 -> Results.CategoryPrice.class;
      case Q5 -> Results.HotItem.class;
      case Q8 -> Results.NewSeller.class;
      case Q9 -> Results.WinningBid.class;
      case Q10 -> Results.FiledBid.class;
      case Q11 -> Results.Session.class;
      case Q12 -> Results.Arrivals.class;
      case Q13 -> Results.NotedBid.class;
      case Q14 -> Results.ComputedBid.class;
      case Q15 -> Results.DayReport.class;
      case Q16 -> Results.ChannelReport.class;
      case Q17 -> Results.AuctionReport.class;
      case Q18 -> Results.LastBid.class;
      case Q19 -> Results.RankedBid.class;
      case Q20 -> Results.ExpandedBid.class;
      case Q21 -> Results.ChannelBid.class;
      case Q22 -> Results.FolderBid.class;
    };
  }
}
