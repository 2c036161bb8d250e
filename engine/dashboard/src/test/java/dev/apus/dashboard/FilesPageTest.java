package dev.apus.dashboard;

import static dev.apus.dashboard.Shop.PATIENCE;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.DataStream;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.WindowStream;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.files.Csv;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the page says of a job that follows files. */
class FilesPageTest extends WithBrowser {
  record Row(String key, long time) {}

  private static final String HEADER = "key,time\n";
  private static final AtomicInteger JOBS = new AtomicInteger();

  @TempDir Path input;

  @Test
  void aQuietFileAmongBusyOnesIsNamedWithItsTimeUntilItMoves() throws IOException {
    Path quiet = Files.writeString(input.resolve("quiet.csv"), HEADER + "q,1\n");
    Path busy = Files.writeString(input.resolve("busy.csv"), HEADER + "b,2\n");
    try (Job job = engine.start(windows());
        Dashboard dashboard = Dashboard.start(job, 0)) {
      open(dashboard);
      AtomicLong time = new AtomicLong(100);
      browser.awaitText(
          "#verdict",
          text -> {
            append(busy, "b," + time.addAndGet(10) + "\n");
            text.startsWith("Windows and timers wait for quiet.csv of source 'rows'")
                .contains("--idle");
          });
      Instant since = job.status().quietPartitions().get(0).since();
      String clock =
          DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault()).format(since);
      browser.awaitText(
          "#verdict", text -> text.matches("(?s).*quiet since (\\S+ )?" + clock + ".*"));
      browser.awaitText("#totals", text -> text.contains("Committed results0R"));
      assertThat(Answer.get(dashboard, "/metrics").body())
          .containsPattern("apus_job_partitions_quiet\\S+ 1.0");
      browser.photograph("quiet");

      append(quiet, "q," + time.get() + "\n");
      browser.awaitText("#verdict", text -> text.startsWith("The job is healthy."));
      browser.awaitText("#totals", text -> text.containsPattern("Committed results[1-9]"));
    }
  }

  @Test
  void aFileThatGrowsBehindAnUnclosedQuoteIsNotShownAsReadUntilThatIsMended() throws IOException {
    // So large that what is stuck is less than a millionth of it.
    String good = HEADER + ("k".repeat(100_000) + ",1\n").repeat(200);
    Path file = Files.writeString(input.resolve("a.csv"), good);
    Pipeline pipeline = Pipeline.named("quote");
    pipeline.source("rows", Csv.read(input, Row.class).following()).sink("out", Sinks.discarding());
    try (Job job = engine.start(pipeline);
        Dashboard dashboard = Dashboard.start(job, 0)) {
      open(dashboard);
      browser.awaitText("#totals", text -> text.contains("Read200C", "Input read100%"));

      append(file, "\"b,2\nc,3\n");
      browser.awaitText(
          "#verdict",
          text ->
              text.startsWith("a.csv of source 'rows' has been stuck since")
                  .contains("line 202 opens a quote", "Close or remove"));
      browser.awaitText("#totals", text -> text.contains("Read200C", "Input read99%"));
      assertThat(Answer.get(dashboard, "/metrics").body())
          .containsPattern("apus_job_partitions_blocked\\S+ 1.0")
          .containsPattern("apus_job_progress\\S+ 0.99");
      browser.photograph("quote");

      // As an editor saves it.
      Files.move(
          Files.writeString(input.resolve(".a.csv"), good + "b,2\nc,3\n"), file, ATOMIC_MOVE);
      browser.awaitText("#totals", text -> text.contains("Read202C", "Input read100%"));
      browser.awaitText("#verdict", text -> text.startsWith("The job is healthy."));
    }
  }

  @Test
  void rejectedLateAndJournaledRowsAreNoResults() throws IOException {
    Path file = Files.writeString(input.resolve("a.csv"), HEADER + "a,1\nb,2\nc,soon\na,100\n");
    try (Job job = engine.start(windows());
        Dashboard dashboard = Dashboard.start(job, 0)) {
      open(dashboard);
      await().atMost(PATIENCE).until(() -> job.status().committed("out") == 2);
      append(file, "a,3\na,4\na,5\n");
      job.catchUp().toCompletableFuture().join();

      assertThat(List.of("refused", "too-late", "history"))
          .map(job.status()::committed)
          .containsExactly(1L, 3L, 6L);
      browser.awaitText("#health", text -> text.isEqualTo("Stopped"));
      browser.awaitText("#totals", text -> text.contains("Read7Committed results2Rejected1Late3"));
      assertThat(Answer.get(dashboard, "/metrics").body())
          .containsPattern("apus_job_results_total\\S+ 2.0");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rejected", "too late"})
  void inputOfWhichNothingIsUsedIsNotCalledHealthy(String fate) throws IOException {
    Path file = Files.writeString(input.resolve("a.csv"), HEADER + "a,1000\n");
    try (Job job = engine.start(windows());
        Dashboard dashboard = Dashboard.start(job, 0)) {
      open(dashboard);
      browser.awaitText(
          "#verdict",
          text -> {
            append(file, fate.equals("rejected") ? "a,soon\n" : "a,1\n");
            text.startsWith("Nothing comes out, because the rows that are read are " + fate);
          });
      browser.awaitText(
          "#verdict",
          text ->
              text.isEqualTo(
                  "The job is healthy. It has read all that is there, and waits for new input."));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSlowStepIsNamedWhetherOrNotItIsFusedIntoTheSource(boolean isFused) throws IOException {
    Files.writeString(input.resolve("a.csv"), HEADER + "a,1\n".repeat(2_000_000));
    AtomicBoolean isSlow = new AtomicBoolean(true);
    Pipeline pipeline = Pipeline.named("slow-" + isFused).parallelism(1);
    SourceStream<Row> rows = pipeline.source("rows", Csv.read(input, Row.class).following());
    rows.rejected().rebalance().sink("refused", Sinks.discarding());
    DataStream<String> keys =
        isFused
            ? rows.map("enrich", Codec.STRING, row -> dawdle(isSlow, row))
            : rows.keyBy(Row::key, Codec.STRING)
                .transform(
                    "enrich", Codec.STRING, (context, out) -> row -> out.emit(dawdle(isSlow, row)));
    keys.rebalance().sink("out", Sinks.discarding());
    try (Job job = engine.start(pipeline);
        Dashboard dashboard = Dashboard.start(job, 0)) {
      try {
        open(dashboard);
        browser.awaitText(
            "#verdict",
            text ->
                text.startsWith(
                        "A slow step holds the job back: "
                            + (isFused ? "'rows', or 'enrich'" : "'enrich'."))
                    .contains("raise its parallelism"));
        browser.photograph("slow");
      } finally {
        isSlow.set(false);
      }
      browser.awaitText("#verdict", text -> text.startsWith("The job is healthy."));
    }
  }

  private static String dawdle(AtomicBoolean isSlow, Row row) {
    if (isSlow.get()) {
      LockSupport.parkNanos(50_000);
    }
    return row.key();
  }

  private Pipeline windows() {
    Pipeline pipeline = Pipeline.named("windows-" + JOBS.incrementAndGet()).parallelism(2);
    SourceStream<Row> rows =
        pipeline
            .source("rows", Csv.read(input, Row.class).following())
            .watermarks(Watermarks.ofMillis(Row::time, Duration.ZERO));
    rows.journaled("history", Duration.ofDays(1));
    rows.rejected()
        .map("reasons", Codec.STRING, bad -> bad.reason())
        .sink("refused", Sinks.discarding());
    WindowStream<?, Row> first =
        rows.keyBy(Row::key, Codec.STRING)
            .window(Windows.tumbling(Duration.ofMillis(10)))
            .reduce("first", (one, other) -> one);
    first.sink("out", Sinks.discarding());
    first.late().sink("too-late", Sinks.discarding());
    return pipeline;
  }

  private static void append(Path file, String text) {
    try {
      Files.writeString(file, text, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
