package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.StepStream;
import dev.apus.SwiftOrderedSource;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Sinks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files at both ends of real jobs, which stop, fail and start again. */
class FileJobsTest {
  record Row(String key, int value) {}

  /** A sink repeats its last delivery whenever its job starts. */
  private static final Set<String> DELIVERED = ConcurrentHashMap.newKeySet();

  private static Engine engine;

  @TempDir Path folder;
  private Path file;
  private final List<String> lines = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void startEngine(@TempDir Path state) {
    engine = Engine.embedded(state);
  }

  @AfterAll
  static void stopEngine() {
    engine.close();
  }

  @BeforeEach
  void nameFile() {
    file = folder.resolve("in.txt");
  }

  @Test
  void f1ALineThatTheUsersCodeCannotParseFailsTheJobWithItsFileAndLine() throws Exception {
    Pipeline pipeline = newPipeline();
    parsedNumbers(pipeline).sink("numbers", Sinks.discarding());
    try (Job job = engine.start(pipeline)) {
      assertThatThrownBy(job::await)
          .isInstanceOf(ApusException.class)
          .hasMessageContaining("oops")
          .message()
          .containsPattern("in\\.txt\\D{1,12}2\\b");
    }
  }

  @Test
  void f1WithDeadLettersThatLineIsReportedOnceAndTheOthersCount() throws Exception {
    List<Integer> numbers = new CopyOnWriteArrayList<>();
    List<BadRecord> bad = new CopyOnWriteArrayList<>();
    Pipeline pipeline = newPipeline();
    StepStream<Integer> parsed = parsedNumbers(pipeline);
    parsed.sink("numbers", into(numbers, Codec.INT));
    parsed.deadLetters().sink("bad", into(bad, BadRecord.CODEC));
    try (Job job = engine.start(pipeline)) {
      assertThat(job.await()).isEqualTo(Job.Outcome.FINISHED);
    }
    assertThat(numbers.stream().mapToInt(Integer::intValue).sum()).isEqualTo(10);
    assertThat(bad)
        .map(record -> record.partition() + ":" + record.offset() + ":" + record.text())
        .containsExactly("in.txt:2:oops");
  }

  @ParameterizedTest
  @ValueSource(strings = {"green", "grén"})
  void f2AHalfWrittenLineWaitsAcrossARestart(String word) throws Exception {
    byte[] content = ("red\n" + word + "\n").getBytes(UTF_8);
    int cut = "red\ngre".length();
    Reading.append(file, Arrays.copyOf(content, cut));
    catchUp(followedLines());
    assertThat(lines).containsExactly("red");
    try (Job job = engine.start(followedLines())) {
      Reading.append(file, Arrays.copyOfRange(content, cut, content.length));
      await().until(() -> lines.size() > 1);
      job.drain().toCompletableFuture().join();
    }
    assertThat(lines).containsExactly("red", word);
  }

  @Test
  void aFileRewrittenUnderAnUnacknowledgedRangeStopsTheJob() throws Exception {
    Reading.append(file, "a\nb\n");
    AtomicBoolean broken = new AtomicBoolean(true);
    Pipeline pipeline = newPipeline();
    pipeline
        .source("lines", Text.lines(file))
        .rebalance()
        .sink("out", new FailingSink<>(Sinks.<String>discarding(), line -> broken.get()));
    assertThatThrownBy(() -> run(pipeline)).hasMessageContaining(FailingSink.MESSAGE);
    broken.set(false);
    Files.writeString(file, "a\nc\n");
    assertThatThrownBy(() -> run(pipeline))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("in.txt was changed");
    Files.writeString(file, "a\nb\n");
    assertThat(run(pipeline)).isEqualTo(Job.Outcome.FINISHED);
  }

  @Test
  void rowsAndRejectsAreWrittenOnceAcrossFailures() throws Exception {
    int count = 30_000;
    Reading.append(
        file,
        "key,value\n"
            + IntStream.range(0, count)
                .mapToObj(n -> n % 10 == 0 ? "k,NA\n" : "k," + n + "\n")
                .collect(Collectors.joining()));
    Path good = folder.resolve("out");
    Path bad = good.resolve("rejected");
    Set<Integer> failAt = new ConcurrentSkipListSet<>(List.of(9_999, 19_999));
    Pipeline pipeline = newPipeline();
    SourceStream<Row> rows = pipeline.source("rows", Csv.read(file, Row.class)).atMost(20_000);
    rows.sink(
        "good",
        new FailingSink<>(
            Csv.write(good, Row.class).linger(Duration.ZERO), row -> failAt.remove(row.value())));
    rows.rejected().sink("bad", Csv.write(bad, BadRecord.class).linger(Duration.ofMillis(200)));
    assertThatThrownBy(() -> run(pipeline)).hasMessageContaining(FailingSink.MESSAGE);
    assertThatThrownBy(() -> run(pipeline)).hasMessageContaining(FailingSink.MESSAGE);
    assertThat(run(pipeline)).isEqualTo(Job.Outcome.FINISHED);

    assertThat(published(good))
        .isEqualTo(
            IntStream.range(0, count).filter(n -> n % 10 != 0).mapToObj(n -> "k," + n).toList());
    assertThat(published(bad))
        .isEqualTo(
            IntStream.range(0, count / 10)
                .mapToObj(n -> "rows,in.txt," + (10 * n + 2) + ",value is missing,\"k,NA\"")
                .toList());
    try (Stream<Path> all = Files.walk(good)) {
      assertThat(
              all.map(path -> path.getFileName().toString()).filter(name -> name.startsWith(".")))
          .hasSize(2)
          .allMatch(name -> name.endsWith(".mark"));
    }
  }

  @Test
  void fewFilesAreSpreadEvenlyAndReadOnceThroughRenamingAndRescaling() throws Exception {
    Path input = Files.createDirectory(folder.resolve("in"));
    List<String> written = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      written.add("first of " + i);
      Reading.append(input.resolve(i + ".log"), "first of " + i + "\n");
    }
    List<KeyValue<String, Integer>> read = new CopyOnWriteArrayList<>();
    catchUp(linesWithTheirReaders(input, 8, read));
    assertThat(read).map(KeyValue::value).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);

    for (int parallelism : List.of(8, 3, 2)) {
      for (String name : Text.lines(input).partitions()) {
        // A new job would now deal them in another order.
        String line = parallelism + " " + name + "!".repeat(written.size() * 10);
        written.add(line);
        Files.move(Reading.append(input.resolve(name), line + "\n"), input.resolve(name + ".1"));
      }
      written.add("newcomer " + parallelism);
      Reading.append(input.resolve("new-" + parallelism), "newcomer " + parallelism + "\n");
      catchUp(linesWithTheirReaders(input, parallelism, read));
      assertThat(read).map(KeyValue::key).containsExactlyInAnyOrderElementsOf(written);
    }
  }

  private Pipeline linesWithTheirReaders(
      Path input, int parallelism, List<KeyValue<String, Integer>> read) {
    Codec<KeyValue<String, Integer>> codec = KeyValue.codec(Codec.STRING, Codec.INT);
    Pipeline pipeline = Pipeline.named(folder.getFileName().toString()).parallelism(parallelism);
    SwiftOrderedSource.of(
            pipeline,
            "lines",
            Text.lines(input).following(),
            codec,
            (context, out) -> line -> out.emit(new KeyValue<>(line, context.subtask())))
        .sink("out", into(read, codec));
    return pipeline;
  }

  private Pipeline newPipeline() {
    return Pipeline.named(folder.getFileName().toString()).parallelism(1);
  }

  private StepStream<Integer> parsedNumbers(Pipeline pipeline) throws IOException {
    Reading.append(file, "4\noops\n6\n");
    return pipeline
        .source("lines", Text.lines(file))
        .transform("parse", Codec.INT, (context, out) -> line -> out.emit(Integer.parseInt(line)));
  }

  private Pipeline followedLines() {
    Pipeline pipeline = newPipeline();
    pipeline.source("lines", Text.lines(file).following()).sink("out", into(lines, Codec.STRING));
    return pipeline;
  }

  private static <T> Sink<T, ?> into(List<T> list, Codec<T> codec) {
    return Sinks.delivering(
        codec,
        delivery -> list.addAll(DELIVERED.add(delivery.id()) ? delivery.records() : List.of()));
  }

  private static Job.Outcome run(Pipeline pipeline) {
    try (Job job = engine.start(pipeline)) {
      return job.await();
    }
  }

  private static void catchUp(Pipeline pipeline) {
    try (Job job = engine.start(pipeline)) {
      job.catchUp().toCompletableFuture().join();
    }
  }

  /** The rows of a folder's files, in the order of their names. */
  private static List<String> published(Path output) throws IOException {
    List<String> rows = new ArrayList<>();
    for (String name : Text.lines(output).partitions()) {
      Files.readAllLines(output.resolve(name)).stream().skip(1).forEach(rows::add);
    }
    return rows;
  }
}
