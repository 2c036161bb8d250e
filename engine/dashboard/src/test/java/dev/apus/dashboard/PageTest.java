package dev.apus.dashboard;

import static dev.apus.dashboard.Shop.LONG_NAME;
import static dev.apus.dashboard.Shop.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The page of a real job, in a real browser. */
class PageTest extends WithBrowser {
  private static final String MARKUP =
      "<img src=x onerror=document.title=1><script>document.title=2</script>&amp; +%20\"'";

  /** Whatever is drawn over a card that it does not belong to, or is wider than its place. */
  private static final String COLLISIONS =
      """
      const cards = [...document.querySelectorAll('.card')];
      const origin = document.getElementById('graph').getBoundingClientRect();
      const covers = (card, x, y) => {
        const box = card.getBoundingClientRect();
        return x > box.left + 1 && x < box.right - 1 && y > box.top && y < box.bottom;
      };
      const found = [];
      for (const card of cards) {
        const { left, top } = card.getBoundingClientRect();
        if (cards.some(other => other !== card && covers(other, left + 2, top + 1))) found.push(card);
        if (card.scrollWidth > card.clientWidth) found.push(card);
      }
      for (const line of document.querySelectorAll('.edge .line')) {
        for (let along = 0; along < line.getTotalLength(); along += 4) {
          const { x, y } = line.getPointAtLength(along);
          found.push(...cards.filter(card => covers(card, origin.left + x, origin.top + y)));
        }
      }
      if (document.documentElement.scrollWidth > innerWidth) found.push(document.querySelector('h1'));
      return [...new Set(found)].map(element => element.textContent);
      """;

  @Test
  void theGraphShowsEveryStepAndStreamOnAnyScreen() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);

      assertThat(
              browser.each(
                  ".card",
                  "e.querySelector('.kind').textContent + ': '"
                      + " + [...e.querySelectorAll('.step')].map(s => s.dataset.step)"))
          .containsExactlyInAnyOrder(
              "Swift source: orders,named",
              "Swift source: payments",
              "Transform: notes",
              "Swift map: paid",
              "Sink: refused",
              "Sink: archive",
              "Sink: " + LONG_NAME);
      assertThat(browser.each(".step.is-fused", "e.innerText"))
          .singleElement()
          .asString()
          .contains("named", "fused");
      assertThat(browser.each(".card.transform, .card.swift", "getComputedStyle(e).borderStyle"))
          .containsExactlyInAnyOrder("double", "solid", "solid", "solid");
      assertThat(browser.each(".outlet", "e.textContent"))
          .containsExactlyInAnyOrder("rejected", "late.first");
      assertThat(browser.each(".edge", "`${e.dataset.from}>${e.dataset.to}:${e.textContent}`"))
          .containsExactlyInAnyOrder(
              "named>notes:by key",
              "named>archive:rebalance",
              "notes>paid:by key",
              "notes>refused:",
              "payments>paid:by key",
              "paid>archive:rebalance",
              "paid>" + LONG_NAME + ":");
      assertThat((List<?>) browser.run(COLLISIONS)).isEmpty();

      List<String> light = browser.each("body", "getComputedStyle(e).backgroundColor");
      browser.useScreen(375, "dark");
      await().atMost(PATIENCE).until(() -> (List<?>) browser.run(COLLISIONS), List::isEmpty);
      assertThat(browser.each("body", "getComputedStyle(e).backgroundColor")).isNotEqualTo(light);
      browser.photograph("narrow-dark");
    }
  }

  @Test
  void figuresAreLiveAndAPageThatIsJustOpenedHasTheirHistory() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);
      AtomicInteger orders = new AtomicInteger();
      for (String figure : List.of("rate", "watermark-lag", "commit-latency", "journal", "state")) {
        browser.awaitText(
            "[id$=step-notes] ." + figure + " .value",
            text -> {
              shop.order("customer " + orders.incrementAndGet() % 3, "tea");
              shop.pay("customer 0");
              text.matches("(?!0[ /])[\\d.]+ ?(/s|ms|s|k?B(/s)?)");
            });
      }
      browser.awaitText("#totals", text -> text.contains("Read" + 2 * orders.get() + "Committed"));
      browser.awaitText("#inner-step-notes .live-keys .value", text -> text.isEqualTo("3"));
      browser.awaitText("#claims", text -> text.contains("127.0.0.1:", "orders0", "notes0–1"));
      browser.photograph("wide-light");

      shop.job.drain().toCompletableFuture().join();
      browser.awaitText("#health", text -> text.isEqualTo("Stopped"));
      String chart = "#step-notes .rate .line";
      List<String> drawn = browser.each(chart, "e.getAttribute('d')");
      browser.open(dashboard.url());
      browser.awaitText("#step-notes .rate .value", text -> text.isEqualTo("0/s"));
      assertThat(browser.each(chart, "e.getAttribute('d')")).isEqualTo(drawn);
      assertThat(browser.each(chart, "e.getBBox().height > 0")).containsExactly("true");
    }
  }

  @Test
  void aStepThatIsHeldUpShowsItsBatchesAndItsBackPressure() throws InterruptedException {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);
      shop.order("ada", Shop.STALL);
      shop.stalled.await();

      browser.awaitText(
          "#step-orders .back-pressure .value",
          text -> {
            shop.order("ada", "tea");
            text.matches("([5-9]\\d|100)%");
          });
      browser.awaitText(
          "#inner-step-orders .unacknowledged .value", text -> text.matches("[1-9]\\d*"));
      browser.awaitText("[data-step=orders] .pressure", text -> text.startsWith("waits"));
      browser.awaitText("#step-payments .back-pressure .value", text -> text.isEqualTo("0%"));
    }
  }

  @Test
  void usersTextStaysTextAndNoRequestLeavesThePagesOrigin() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);
      shop.order(MARKUP, "note " + MARKUP);
      shop.order(MARKUP, Shop.REJECT + MARKUP);
      browser.awaitText("#rejections .reason", text -> text.isEqualTo(Shop.REJECT + MARKUP));
      browser.awaitText("#rejections code", text -> text.contains("<script>"));
      browser.lookUp(MARKUP + "?");
      browser.awaitText("#found", text -> text.isEqualTo("No step has state for " + MARKUP + "?."));
      browser.lookUp(MARKUP);
      // The join's copy of the order comes after the note.
      browser.awaitText("#found div:first-child code", text -> text.isEqualTo("note " + MARKUP));

      shop.outage = "down " + MARKUP;
      shop.order("ada", "tea");
      browser.awaitText(
          "#verdict", text -> text.contains("waiting for another system", "down " + MARKUP));
      shop.order("ada", Shop.FAIL + MARKUP);
      browser.awaitText("#verdict", text -> text.contains("The job failed at", Shop.FAIL + MARKUP));
      browser.awaitText("#failure", text -> text.contains(Shop.FAIL + MARKUP));
      browser.useScreen(1360, "dark");
      browser.photograph("failed-dark");

      assertThat(browser.each("main :is(img, script), #top :is(img, script)", "e")).isEmpty();
      assertThat(browser.each("title", "e.textContent"))
          .containsExactly(shop.job.name() + " · Failed · Apus");
      assertThat(browser.errors()).isEmpty();
      assertThat(browser.requests())
          .anyMatch(url -> url.contains("/internal/look-up"))
          .allMatch(url -> url.startsWith(dashboard.url().toString()));
    }
  }

  @Test
  void thePageSaysWhenItsServerHasGoneAndFollowsTheNext() {
    try (Shop shop = new Shop(engine);
        Shop next = new Shop(engine)) {
      int port;
      try (Dashboard dashboard = Dashboard.start(shop.job, 0)) {
        port = dashboard.url().getPort();
        open(dashboard);
      }
      browser.awaitText("#health", text -> text.isEqualTo("No connection"));
      browser.awaitText("#verdict", text -> text.contains("does not answer", "(running)"));
      browser.photograph("gone");

      try (Dashboard dashboard = Dashboard.start(DashboardOptions.onPort(port))) {
        browser.awaitText("#health", text -> text.isEqualTo("Starting"));
        dashboard.show(next.job);
        browser.awaitText("h1", text -> text.isEqualTo(next.job.name()));
        browser.awaitText("#verdict", text -> text.startsWith("The job is healthy."));
        browser.awaitText("#notices", text -> text.isEmpty());
      }
    }
  }

  @Test
  void aBrowserGivesTheTokenAsAPassword() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard =
            Dashboard.start(shop.job, DashboardOptions.onPort(0).withToken(TOKEN))) {
      browser.open(dashboard.url());
      assertThat(browser.each("#health", "e")).isEmpty();

      browser.open(
          "http://ada:%s@%s/"
              .formatted(URLEncoder.encode(TOKEN, UTF_8), dashboard.url().getAuthority()));
      browser.awaitText("#health", text -> text.isEqualTo("Running"));
      browser.lookUp("ada");
      browser.awaitText("#found", text -> text.startsWith("No step has state"));
    }
  }
}
