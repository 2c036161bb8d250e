package dev.apus.console;

import dev.apus.BadRecord;
import dev.apus.DataStream;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.SwiftOrderedSource;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Sinks;
import dev.apus.connector.Source;
import dev.apus.files.Csv;
import dev.apus.files.CsvSink;
import dev.apus.files.CsvSource;
import dev.apus.files.FileSink;
import dev.apus.files.RowShape;
import dev.apus.files.TableFiles;
import dev.apus.files.Text;
import dev.apus.files.TextSource;
import dev.apus.function.Context;
import dev.apus.function.Processor;
import dev.apus.time.Watermarks;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * Connects a job's pipeline to the input and output that the command line names. A job reads once
 * and writes at most once through it. That takes the step names {@code input}, {@code
 * input-history}, {@code output}, {@code rejected-rows}, {@code output-rejected} and {@code
 * output-late}.
 */
public final class JobSetup {
  /** The name of the sink whose records the summary counts as committed. */
  public static final String OUTPUT = "output";

  static final String REJECTED = "rejected";
  private static final String HISTORY = "-history";

  /** A row of the rejected report. */
  record Rejection(String file, long line, String reason, String text) {
    static Rejection of(BadRecord bad) {
      return new Rejection(bad.partition(), bad.offset(), bad.reason(), bad.text());
    }
  }

  /** What another job has journaled of its input. */
  interface Journaled {
    <T> Source<T, ?> replay(String stream, Codec<T> codec);
  }

  private @Nullable Journaled replayed;
  private BiConsumer<Job, Invocation> printing = (job, invocation) -> {};
  private @Nullable CountedRows<?> liveRows;
  private @Nullable String explanation;
  private @Nullable Invocation invocation;

  private final Pipeline pipeline;
  private final CommandSpec command;
  private final RunOptions options;
  private final Supplier<Path> input;
  private final BiFunction<String, String, Path> exampleFile;

  JobSetup(
      CommandSpec command,
      Pipeline pipeline,
      RunOptions options,
      Supplier<Path> input,
      BiFunction<String, String, Path> exampleFile) {
    this.pipeline = pipeline;
    this.command = command;
    this.options = options;
    this.input = input;
    this.exampleFile = exampleFile;
  }

  /** For a job that is only looked at. */
  static JobSetup withoutInput(CommandSpec command, Pipeline pipeline, RunOptions options) {
    Path unread = Path.of("input");
    return new JobSetup(command, pipeline, options, () -> unread, (option, example) -> unread);
  }

  /** Has the job read that instead of its files. */
  JobSetup replaying(Journaled inputs) {
    replayed = inputs;
    return this;
  }

  JobSetup in(Invocation process) {
    invocation = process;
    return this;
  }

  /** The pipeline, for pinning settings and for further sources. */
  public Pipeline pipeline() {
    return pipeline;
  }

  /** What the job has {@linkplain Pipeline#pin pinned} in earlier runs. A new job has nothing. */
  public Map<String, String> storedPins() {
    return options.storedPins();
  }

  /** A variable of the environment, which is where a password belongs. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(invocation).flatMap(process -> process.variable(name));
  }

  /** Prints a sentence or two to standard error, now. */
  public void remark(String text) {
    if (invocation != null) {
      invocation.messages().println(Terminals.harmless(text));
    }
  }

  /** Has the command print this, and run nothing. */
  public void explain(String text) {
    explanation = text;
  }

  /**
   * Files whose columns are known only at run time, under the command line's options for reading.
   */
  public TableFiles tableFiles(Path fileOrFolder) {
    TableFiles files = options.files().applyTo(TableFiles.at(fileOrFolder), pipeline);
    return options.follows() ? files.following() : files;
  }

  /**
   * Reads {@code --input} as CSV or JSON Lines.
   *
   * @param format sets the source's columns, separator and the like
   */
  public <R extends Record> SourceStream<R> readCsv(
      Class<R> row, UnaryOperator<CsvSource<R>> format) {
    CsvSource<R> source =
        options.files().applyTo(format.apply(Csv.read(input.get(), row).orJsonLines()));
    return read(options.follows() ? source.following() : source);
  }

  /** Reads {@code --input} as lines of text. */
  public SourceStream<String> readLines() {
    TextSource source = options.files().applyTo(Text.lines(input.get()));
    return read(options.follows() ? source.following() : source);
  }

  /** Whether the command line asks for input that does not end. */
  public boolean follows() {
    return options.follows();
  }

  /** Whether the command line has {@code --output}. */
  public boolean hasOutput() {
    return options.output().isPresent();
  }

  /** Reads any source at {@code --rate}, and reports what it rejects. */
  public <T> SourceStream<T> read(Source<T, ?> source) {
    SourceStream<T> records = source("input", source);
    options.rate().ifPresent(records::atMost);
    report(records, "input", "", REJECTED);
    return records;
  }

  /**
   * Reads one of several sources, each at {@code --rate}. Its rejected rows go to {@code
   * rejected/NAME}.
   */
  public <T> SourceStream<T> read(String name, Source<T, ?> source) {
    SourceStream<T> records = reported(name, source(name, source));
    options.rate().ifPresent(records::atMost);
    return records;
  }

  /**
   * Reads CSV that an option of the job's own names, beside {@code --input}. It is followed when
   * that is, but not held to {@code --rate}, and its rejected rows go to {@code rejected/NAME}.
   *
   * @param name of the option without its dashes, and of the source
   * @param path the option's value, which is required with {@code --input}
   * @param example the CSV to read when neither option is given
   */
  public <R extends Record> SourceStream<R> readFurtherCsv(
      String name, @Nullable Path path, Class<R> row, String example) {
    return reported(name, source(name, furtherCsv(name, path, row, example)));
  }

  /** As the other {@code readFurtherCsv}, through the function of a {@link SwiftOrderedSource}. */
  public <R extends Record, O> SourceStream<O> readFurtherCsv(
      String name,
      @Nullable Path path,
      Class<R> row,
      String example,
      Codec<O> codec,
      Processor<Context, R, O> processor) {
    return reported(
        name,
        replayed != null
            ? pipeline.source(name, replayed.replay(name + HISTORY, codec))
            : SwiftOrderedSource.of(
                pipeline, name, furtherCsv(name, path, row, example), codec, processor));
  }

  /** Writes the job's results to {@code --output} as CSV, or only counts them. */
  public <R extends Record> void write(DataStream<R> results, Class<R> row) {
    results.sink(OUTPUT, files("", row, sink -> sink));
  }

  /**
   * Writes a table's changes to {@code --output}, with a first column {@code _weight}, and prints
   * its rows once the job has finished or drained.
   */
  public <R extends Record> void write(
      Table<?, R> table, Class<R> row, Comparator<? super R> order) {
    table.mirror(OUTPUT, files("", row, CsvSink::asMirror));
    CsvLines<R> csv = new CsvLines<>(row);
    printing =
        (job, invocation) ->
            SortedOutput.print(
                table.in(job).scan().map(KeyValue::value),
                table.codec(),
                order,
                csv.header(),
                csv::line,
                invocation);
  }

  /** As the other {@code write}, for rows whose columns are known only at run time. */
  public <R> void writeRows(DataStream<R> results, RowShape<R> shape) {
    results.sink(OUTPUT, files("", folder -> lingering(TableFiles.write(folder, shape))));
  }

  /**
   * Writes the changes of a table that says how often each row occurs to {@code --output}, with a
   * first column {@code _weight}.
   */
  public <R> void writeCounts(Table<R, Long> counts, RowShape<R> shape) {
    counts.mirror(OUTPUT, files("", folder -> lingering(TableFiles.mirrorCounts(folder, shape))));
  }

  /**
   * Prints rows as CSV once the job has finished or drained. Until then, a job with {@code
   * --follow} shows the first of them on a terminal, in place of its progress.
   *
   * @param scan gives each row that the job has, and how often it occurs
   */
  public <R> void print(
      RowShape<R> shape,
      Comparator<? super R> order,
      Function<Job, Stream<KeyValue<R, Long>>> scan) {
    CountedRows<R> rows = new CountedRows<>(shape, order, scan);
    liveRows = rows;
    printing = rows::print;
  }

  /**
   * Has a job that prints nothing checked once it has finished or drained. What is thrown fails the
   * command.
   */
  public void check(Consumer<Job> check) {
    printing = (job, invocation) -> check.accept(job);
  }

  /**
   * As the other {@code writeLate}, to {@code late/NAME}, for a {@linkplain #readFurtherCsv further
   * input}.
   */
  public <R extends Record> void writeLate(String name, DataStream<R> late, Class<R> row) {
    late.sink("output-late-" + name, files("late/" + name, row, sink -> sink));
  }

  /** Writes records that came too late to the folder {@code late} of {@code --output}. */
  public <R extends Record> void writeLate(DataStream<R> late, Class<R> row) {
    late.sink("output-late", files("late", row, sink -> sink));
  }

  /**
   * The watermarks for a job that is given no greatest delay. Input that ends may be in any order,
   * and followed input must be in order.
   */
  public <T> Watermarks<T> defaultWatermarks(Function<? super T, Instant> time) {
    return options.follows() || options.beganWithNoDelay()
        ? Watermarks.of(time, Duration.ZERO)
        : Watermarks.inAnyOrder(time);
  }

  /** Adds the time-out of {@code --idle}, if that was given. */
  public <T> Watermarks<T> withIdleOption(Watermarks<T> strategy) {
    return options.idle().map(strategy::idleAfter).orElse(strategy);
  }

  /** What to throw for options that do not go together. The command then exits with status 2. */
  public RuntimeException wrongUsage(String problem) {
    return new ParameterException(command.commandLine(), problem);
  }

  Optional<CountedRows<?>> liveRows() {
    return Optional.ofNullable(liveRows);
  }

  Optional<String> explanation() {
    return Optional.ofNullable(explanation);
  }

  /** Prints the table that the job has written, if it has. */
  void printTable(Job job, Invocation invocation) {
    printing.accept(job, invocation);
  }

  private <R extends Record> CsvSource<R> furtherCsv(
      String name, @Nullable Path path, Class<R> row, String example) {
    pipeline.pin("its " + name, path != null ? "given" : "generated");
    CsvSource<R> source =
        options
            .files()
            .applyToFurther(
                Csv.read(path != null ? path : exampleFile.apply(name, example), row)
                    .orJsonLines());
    return options.follows() ? source.following() : source;
  }

  private <T> SourceStream<T> reported(String name, SourceStream<T> records) {
    report(records, name, "-" + name, REJECTED + "/" + name);
    return records;
  }

  private <T> SourceStream<T> source(String name, Source<T, ?> source) {
    return pipeline.source(
        name, replayed == null ? source : replayed.replay(name + HISTORY, source.codec()));
  }

  private void report(SourceStream<?> records, String name, String suffix, String subfolder) {
    Optional<Duration> retention = options.retention();
    if (retention.filter(Duration::isZero).isPresent()) {
      pipeline.dropStep(name + HISTORY);
    } else {
      retention.ifPresent(length -> records.journaled(name + HISTORY, length));
    }
    records
        .rejected()
        .map("rejected-rows" + suffix, Codec.ofRecord(Rejection.class), Rejection::of)
        .sink("output-rejected" + suffix, files(subfolder, Rejection.class, sink -> sink));
  }

  private <R extends Record, T> Sink<T, ?> files(
      String subfolder, Class<R> row, Function<CsvSink<R>, Sink<T, ?>> form) {
    return files(
        subfolder,
        folder -> {
          CsvSink<R> sink = Csv.write(folder, row);
          // People open these reports in a spreadsheet, and they hold whatever the input did.
          sink = row == Rejection.class ? sink.neutralisingFormulas() : sink;
          return form.apply(options.commitInterval().map(sink::linger).orElse(sink));
        });
  }

  /** There is a sink either way, so that {@code --output} does not change the job's steps. */
  private <T> Sink<T, ?> files(String subfolder, Function<Path, Sink<T, ?>> inFolder) {
    if (options.hasForgottenOutput()) {
      return new ForgottenOutput<>(inFolder.apply(Path.of(subfolder)).stagedCodec());
    }
    return options.output().isEmpty()
        ? Sinks.discarding()
        : inFolder.apply(options.output().get().resolve(subfolder));
  }

  private <T> FileSink<T> lingering(FileSink<T> sink) {
    return options.commitInterval().map(sink::linger).orElse(sink);
  }
}
