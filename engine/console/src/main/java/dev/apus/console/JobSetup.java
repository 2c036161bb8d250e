package dev.apus.console;

import dev.apus.BadRecord;
import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Sinks;
import dev.apus.connector.Source;
import dev.apus.files.Csv;
import dev.apus.files.CsvSink;
import dev.apus.files.CsvSource;
import dev.apus.files.Text;
import dev.apus.files.TextSource;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Connects a job's pipeline to the input and output that the command line names. A job reads once
 * and writes at most once through it. That takes the step names {@code input}, {@code output},
 * {@code rejected-rows} and {@code output-rejected}.
 */
public final class JobSetup {
  static final String OUTPUT = "output";
  static final String REJECTED = "rejected";

  /** A row of the rejected report. */
  record Rejection(String file, long line, String reason, String text) {
    static Rejection of(BadRecord bad) {
      return new Rejection(bad.partition(), bad.offset(), bad.reason(), bad.text());
    }
  }

  private final Pipeline pipeline;
  private final RunOptions options;
  private final Supplier<Path> input;

  JobSetup(Pipeline pipeline, RunOptions options, Supplier<Path> input) {
    this.pipeline = pipeline;
    this.options = options;
    this.input = input;
  }

  /** The pipeline, for pinning settings and for further sources. */
  public Pipeline pipeline() {
    return pipeline;
  }

  /**
   * Reads {@code --input} as CSV.
   *
   * @param format sets the source's columns, separator and the like
   */
  public <R extends Record> SourceStream<R> readCsv(
      Class<R> row, UnaryOperator<CsvSource<R>> format) {
    CsvSource<R> source = format.apply(Csv.read(input.get(), row));
    return read(options.follows() ? source.following() : source);
  }

  /** Reads {@code --input} as lines of text. */
  public SourceStream<String> readLines() {
    TextSource source = Text.lines(input.get());
    return read(options.follows() ? source.following() : source);
  }

  /** Reads any source at {@code --rate}, and reports what it rejects. */
  public <T> SourceStream<T> read(Source<T, ?> source) {
    SourceStream<T> records = pipeline.source("input", source);
    options.rate().ifPresent(records::atMost);
    records
        .rejected()
        .map("rejected-rows", Codec.ofRecord(Rejection.class), Rejection::of)
        .sink("output-rejected", files(REJECTED, Rejection.class));
    return records;
  }

  /** Writes the job's results to {@code --output} as CSV, or only counts them. */
  public <R extends Record> void write(DataStream<R> results, Class<R> row) {
    results.sink(OUTPUT, files("", row));
  }

  /** There is a sink either way, so that {@code --output} does not change the job's steps. */
  private <R extends Record> Sink<R, ?> files(String subfolder, Class<R> row) {
    if (options.output().isEmpty()) {
      return Sinks.discarding();
    }
    CsvSink<R> sink = Csv.write(options.output().get().resolve(subfolder), row);
    return options.commitInterval().map(sink::linger).orElse(sink);
  }
}
