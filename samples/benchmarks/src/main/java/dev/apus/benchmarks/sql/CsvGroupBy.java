package dev.apus.benchmarks.sql;

import static java.util.Objects.requireNonNull;

import dev.apus.Pipeline;
import dev.apus.benchmarks.apus.Jobs;
import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import dev.apus.benchmarks.nexmark.Nexmark;
import dev.apus.benchmarks.nexmark.workload.RowDigest;
import dev.apus.benchmarks.nexmark.workload.RowTally;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.files.Csv;
import dev.apus.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** A GROUP BY over one CSV file, from opening the engine to closing it, after a tenth as much. */
record CsvGroupBy(String name, long rows) implements Case {
  private static final String QUERY =
      """
      SELECT sensor, COUNT(*) AS readings, MIN(temperature) AS coldest, MAX(temperature) AS warmest,
        SUM(humidity) AS humidity
      FROM readings
      GROUP BY sensor
      """;

  @Override
  public String unit() {
    return "rows/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS, Contender.DUCKDB);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    long count = Nexmark.scaled(rows);
    rateOf(contender, count / 10, folder.resolve("warm-up"));
    return rateOf(contender, count, folder.resolve("measured"));
  }

  static double rateOf(Contender contender, long count, Path folder)
      throws IOException, SQLException {
    Path file = Files.createDirectories(folder).resolve("readings.csv");
    RowDigest expected = ReadingsFile.write(file, count);
    long began = System.nanoTime();
    RowDigest result =
        contender == Contender.APUS ? onApus(file, folder.resolve("state")) : onDuckDb(file);
    double rate = count * 1e9 / (System.nanoTime() - began);
    if (!result.equals(expected)) {
      throw new IllegalStateException(
          "The result is %s, but the file's rows add up to %s.".formatted(result, expected));
    }
    return rate;
  }

  private static RowDigest onApus(Path file, Path state) {
    Pipeline pipeline = Pipeline.named("readings").parallelism(Generator.PARTITIONS);
    Sql sql = Sql.of(pipeline);
    sql.register("readings", pipeline.source("file", Csv.read(file, ReadingsFile.Reading.class)));
    AtomicReference<RowDigest> result = new AtomicReference<>(RowDigest.EMPTY);
    ApusSql.digest(
        sql,
        QUERY,
        ReadingsFile.Summary.class,
        more -> result.accumulateAndGet(more, RowDigest::plus));
    Jobs.runToEnd(pipeline, state);
    return requireNonNull(result.get());
  }

  private static RowDigest onDuckDb(Path file) throws SQLException {
    RowTally tally = new RowTally();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement query =
            duckDb.prepareStatement("WITH readings AS (FROM read_csv(?)) " + QUERY)) {
      query.setString(1, file.toString());
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          tally.add(
              new ReadingsFile.Summary(
                  row.getString(1),
                  row.getLong(2),
                  row.getDouble(3),
                  row.getDouble(4),
                  row.getLong(5)));
        }
      }
    }
    return tally.take();
  }
}
