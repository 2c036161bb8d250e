package dev.apus.dashboard;

import static dev.apus.dashboard.Answer.get;
import static dev.apus.dashboard.Shop.PATIENCE;
import static java.util.Locale.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoutesTest extends WithEngine {
  @Test
  void healthFollowsTheJobThatIsShown() {
    try (Shop shop = new Shop(engine);
        Shop next = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      awaitHealth(dashboard, 200, "running");

      shop.outage = "the archive is down";
      shop.order("ada", "tea");
      awaitHealth(dashboard, 200, "waiting");
      shop.outage = "";
      awaitHealth(dashboard, 200, "running");

      shop.order("ada", Shop.FAIL + "now");
      awaitHealth(dashboard, 503, "failed");
      assertThat(get(dashboard, "/internal/look-up?key=ada").status()).isEqualTo(503);

      dashboard.show(next.job);
      awaitHealth(dashboard, 200, "running");
      assertThat(get(dashboard, "/metrics").body())
          .contains(next.job.name())
          .doesNotContain('"' + shop.job.name() + '"');
      next.job.drain();
      awaitHealth(dashboard, 200, "stopped");

      assertThat(Health.whileRunning(next.job.status(), Duration.ofSeconds(11)))
          .isEqualTo(Health.STALE)
          .matches(stale -> !stale.isWell());
      assertThat(Health.after(Job.Outcome.FINISHED).word()).isEqualTo("finished");
    }
  }

  @Test
  void aLongFailureIsCutAndSaysByHowMuch() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      shop.order("ada", Shop.FAIL + "x".repeat(Excerpt.MAX_CHARS + 500));
      awaitHealth(dashboard, 503, "failed");

      int length = shop.job.status().lastFailure().orElseThrow().message().length();
      assertThat(get(dashboard, "/internal/status").body())
          .contains(String.format(ROOT, "(%,d more characters)", length - Excerpt.MAX_CHARS));
    }
  }

  /** Users' alerts depend on these names. */
  @Test
  void metricsHaveTheirDocumentedNamesAndNoneOfTheRecordsText() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      shop.order("ada", "tea");
      shop.order("ada", Shop.REJECT + "\"} 1\nforged");
      shop.job.catchUp().toCompletableFuture().join();

      Answer metrics = get(dashboard, "/metrics");
      assertThat(metrics.head()).contains("text/plain; version=0.0.4");
      assertThat(metrics.body())
          .contains(
              "apus_step_records_rejected_total{job_name=\"%s\",kind=\"transform\",step=\"notes\"} 1.0"
                  .formatted(shop.job.name()))
          .doesNotContain("forged");
      assertThat(metrics.body().lines().filter(line -> line.startsWith("# TYPE ")))
          .map(line -> line.split(" ")[2])
          .containsExactlyInAnyOrder(
              "apus_job_backup_age_seconds",
              "apus_job_failed",
              "apus_job_notices",
              "apus_job_outages",
              "apus_job_partitions_blocked",
              "apus_job_partitions_quiet",
              "apus_job_progress",
              "apus_job_records_late_total",
              "apus_job_report_age_seconds",
              "apus_job_restarts_total",
              "apus_job_results_total",
              "apus_job_running",
              "apus_job_stalls",
              "apus_step_backpressure",
              "apus_step_batches_unacknowledged",
              "apus_step_commit_latency_seconds",
              "apus_step_commits_total",
              "apus_step_journal_bytes_total",
              "apus_step_keys_live",
              "apus_step_parallelism",
              "apus_step_records_in_total",
              "apus_step_records_out_total",
              "apus_step_records_rejected_total",
              "apus_step_state_bytes",
              "apus_step_watermark_lag_seconds");
    }
  }

  @Test
  void lookUpsAreFewAndShortAndTheirValuesCut() throws InterruptedException {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = new Dashboard(DashboardOptions.onPort(0), Duration.ofSeconds(4))) {
      dashboard.show(shop.job);
      shop.order("ada", Shop.STALL);
      shop.stalled.await();

      Executor ownThread = task -> new Thread(task).start();
      List<CompletableFuture<Answer>> answers =
          Stream.generate(() -> CompletableFuture.supplyAsync(() -> ada(dashboard), ownThread))
              .limit(LookUps.AT_ONCE + 1)
              .toList();
      assertThat(answers)
          .map(answer -> answer.join().status())
          .containsExactlyInAnyOrder(504, 504, 429);

      shop.released.countDown();
      shop.order("ada", "x".repeat(Excerpt.MAX_CHARS + 5000));
      // Both the note and the join's copy of the order are too long.
      await()
          .atMost(PATIENCE)
          .until(() -> ada(dashboard).body().split("more characters", -1).length == 3);
      assertThat(ada(dashboard).body())
          .contains('"' + "x".repeat(Excerpt.MAX_CHARS) + "\\u2026 (5,000 more characters)")
          .hasSizeLessThan(2 * (Excerpt.MAX_CHARS + 200));
      assertThat(get(dashboard, "/internal/look-up?key=" + "k".repeat(LookUps.MAX_KEY_CHARS + 1)))
          .asString()
          .startsWith("400 The page looks up keys of up to");
    }
  }

  @Test
  void closingFreesThePortAndTheThreadsAndLeavesTheJobRunning() {
    try (Shop shop = new Shop(engine)) {
      Dashboard dashboard = Dashboard.start(shop.job, 0);
      int port = dashboard.url().getPort();
      awaitHealth(dashboard, 200, "running");
      assertThatThrownBy(() -> Dashboard.start(shop.job, port))
          .hasMessageContainingAll("127.0.0.1:" + port, "Choose another port");

      dashboard.close();

      Dashboard.start(shop.job, port).close();
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(Thread.getAllStackTraces().keySet())
                      .map(Thread::getName)
                      .noneMatch(name -> name.matches("apus-dashboard.*|HTTP-Dispatcher")));
      assertThat(shop.job.completion().toCompletableFuture()).isNotDone();
    }
  }

  @Test
  void historyIsBoundedAndSentOnce() {
    try (Shop shop = new Shop(engine)) {
      MetricsHistory history = new MetricsHistory();
      String start = history.after("").cursor();
      for (int second = 0; second <= MetricsHistory.CAPACITY; second++) {
        history.add(shop.job.status(), Instant.ofEpochSecond(second));
      }
      MetricsHistory.Increment all = history.after(start);
      history.add(shop.job.status(), Instant.ofEpochSecond(999));
      MetricsHistory.Increment rest = history.after(all.cursor());

      assertThat(all.isWhole()).isTrue();
      assertThat(all.samples()).hasSize(MetricsHistory.CAPACITY);
      assertThat(rest.isWhole()).isFalse();
      assertThat(rest.samples())
          .map(MetricsHistory.Sample::time)
          .containsExactly(Instant.ofEpochSecond(999));
      assertThat(history.after(new MetricsHistory().after("").cursor()).isWhole()).isTrue();
    }
  }

  @Test
  void aRateIsOverItsLastIntervalsAndNeverNegative() {
    RateMeter rate = new RateMeter();
    long[] counts = {100, 130, 130, 130, 130, 90, 95};
    double[] rates = new double[counts.length];
    for (int second = 0; second < counts.length; second++) {
      rates[second] = rate.perSecond(counts[second], Instant.ofEpochSecond(second));
    }
    assertThat(rates).containsExactly(Double.NaN, 30, 15, 10, 0, Double.NaN, 5);
  }

  private static Answer ada(Dashboard dashboard) {
    return get(dashboard, "/internal/look-up?key=ada");
  }

  private static void awaitHealth(Dashboard dashboard, int status, String word) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(get(dashboard, "/health"))
                    .hasToString("%d {\"status\":\"%s\"}".formatted(status, word)));
  }
}
