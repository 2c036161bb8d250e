package dev.apus.dashboard;

import static dev.apus.dashboard.Shop.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sentence on top of the page, and what an operator finds beside it. */
class VerdictPageTest extends WithBrowser {
  private static final String MARKUP = "<img src=x>";

  @Test
  void anOutageIsNamedWithWhatToDoUntilItEnds() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);
      shop.outage = "the archive is down";
      shop.order("ada", "tea");
      browser.awaitText(
          "#verdict",
          text ->
              text.startsWith("The job is waiting for another system.")
                  .contains("the archive is down", "Bring that back"));
      shop.outage = "";
      browser.awaitText("#verdict", text -> text.startsWith("The job is healthy."));
    }
  }

  @Test
  void aHungCallIsNamedWithItsPlaceUntilItReturns(@TempDir Path folder) {
    try (Engine impatient =
            Engine.embedded(folder, Settings.defaults().withStallTimeout(Duration.ofSeconds(3)));
        Shop shop = new Shop(impatient);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);
      shop.order("ada", Shop.STALL);
      browser.awaitText(
          "#verdict",
          text ->
              text.startsWith("A call that does not return")
                  .contains("Step 'notes'", "Shop.java", "time-out"));
      browser.photograph("hung");
      shop.released.countDown();
      browser.awaitText("#verdict", text -> text.startsWith("The job is healthy."));
    }
  }

  @Test
  void noticesBackupAndNodesAreShownAsText() {
    try (Shop shop = new Shop(engine)) {
      Operated operated = new Operated(shop.job);
      try (Dashboard dashboard = Dashboard.start(operated.job, 0)) {
        open(dashboard);
        assertThat(browser.visibleText())
            .contains("The job is healthy.", "No backup")
            .doesNotContain("Nodes");
        assertThat(backupAge(dashboard)).isNaN();

        operated.lastBackup = Optional.of(Instant.now().minus(Duration.ofHours(3)));
        operated.notices =
            List.of("The backup fails: the disk is full.", "Start build " + MARKUP + ".");
        operated.nodes =
            List.of(
                new JobStatus.Node("10.0.0.1:7355", "1.4.0", true),
                new JobStatus.Node("10.0.0.2:7355", MARKUP, false));
        browser.awaitText(
            "#nodes li",
            text ->
                text.isEqualTo(
                    "10.0.0.1:73551.4.0runs the job\n10.0.0.2:7355" + MARKUP + "stands by"));
        browser.awaitText(
            "#verdict",
            text -> text.isEqualTo("The job needs attention. The backup fails: the disk is full."));
        assertThat(browser.visibleText())
            .contains("Last backup 3 h ago", "Start build " + MARKUP, "1.4.0")
            .doesNotContain("healthy");
        assertThat(backupAge(dashboard)).isBetween(3 * 3600.0, 3 * 3600.0 + 600);
        assertThat(browser.each("#top img, main img", "e")).isEmpty();
        browser.photograph("cluster");
      }
    }
  }

  @Test
  void thePageAndTheMetricsFollowABuildWithOtherSteps() {
    Pipeline small = Pipeline.named("small");
    small.inbox("letters", Codec.STRING).sink("bin", Sinks.discarding());
    try (Job before = engine.start(small);
        Shop after = new Shop(engine)) {
      Operated operated = new Operated(before);
      try (Dashboard dashboard = Dashboard.start(operated.job, 0)) {
        open(dashboard);
        browser.awaitText("#step-letters .rate .value", text -> text.isEqualTo("0/s"));

        operated.figuresOf = after.job;
        after.order("ada", "tea");
        browser.awaitText("#step-archive .rate .total", text -> text.isEqualTo("1"));
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(Answer.get(dashboard, "/metrics").body())
                        .containsPattern("apus_step_records_in_total\\S+step=\"archive\"} 1.0")
                        .doesNotContain("letters"));
        assertThat(browser.each("#step-letters", "e")).isEmpty();
        assertThat(browser.errors()).isEmpty();
      }
    }
  }

  @Test
  void lanesEpochsAndClaimsAreBehindDetails() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);
      browser.awaitText("#claims", text -> text.contains("notes0–1"));
      String[] inner = {
        "Unacked batches", "Commit latency", "Journal", "Live keys", "Claims", "subtask"
      };
      assertThat(browser.visibleText()).contains("Back-pressure", "Details").doesNotContain(inner);

      browser.click("#details summary");
      assertThat(browser.visibleText()).contains(inner);
      browser.photograph("details");
      browser.useScreen(375, "dark");
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  (Boolean)
                      browser.run("return document.documentElement.scrollWidth <= innerWidth"));
    }
  }

  @Test
  void theOutcomeAndItsCauseStayWhenTheDashboardClosesAtOnce() {
    try (Shop shop = new Shop(engine)) {
      try (Dashboard dashboard = Dashboard.start(shop.job, 0)) {
        open(dashboard);
        // A hidden tab's timers may not fire for a minute.
        browser.run("window.setTimeout = () => {}");
        shop.order("ada", Shop.FAIL + "for good");
        assertThatThrownBy(shop.job::await).hasMessageContaining("for good");
      }
      browser.awaitText(
          "#verdict",
          text -> text.startsWith("The job failed at").contains(Shop.FAIL + "for good"));
      browser.awaitText("#health", text -> text.isEqualTo("Failed"));
    }
  }

  @Test
  void aJobThatCannotStartHasFailedUntilAnotherIsShown() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(DashboardOptions.onPort(0))) {
      browser.open(dashboard.url());
      browser.awaitText("#verdict", text -> text.startsWith("The job is starting."));
      dashboard.showFailedStart(new ApusException("It has no sink."));
      browser.awaitText(
          "#verdict", text -> text.matches("The job could not start at .+\\. It has no sink\\."));
      assertThat(Answer.get(dashboard, "/health")).hasToString("503 {\"status\":\"failed\"}");

      dashboard.show(shop.job);
      browser.awaitText("#verdict", text -> text.startsWith("The job is healthy."));
    }
  }

  private static double backupAge(Dashboard dashboard) {
    return Answer.get(dashboard, "/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith("apus_job_backup_age_seconds"))
        .mapToDouble(line -> Double.parseDouble(line.split(" ")[1]))
        .findFirst()
        .orElseThrow();
  }
}
