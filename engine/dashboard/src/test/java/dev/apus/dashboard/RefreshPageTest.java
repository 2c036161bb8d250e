package dev.apus.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a refresh does to the parts of the page that somebody is reading. */
class RefreshPageTest extends WithBrowser {
  @Test
  void rejectedRowsStandStillWhileTheyAreScrolled() {
    try (Shop shop = new Shop(engine);
        Dashboard dashboard = Dashboard.start(shop.job, 0)) {
      open(dashboard);
      IntStream.range(0, 20).forEach(n -> shop.order("ada", Shop.REJECT + "old " + n));
      browser.awaitText("#rejections .reason", text -> text.hasLineCount(20));
      List<String> read = browser.each("#rejections li", "e.textContent");
      browser.run("document.querySelector('#rejections ol').scrollTop = 120");

      IntStream.range(0, 20).forEach(n -> shop.order("ada", Shop.REJECT + "new " + n));
      browser.awaitText("#totals", text -> text.contains("Rejected40"));
      assertThat(browser.each("#rejections ol", "e.scrollTop")).containsExactly("120");
      assertThat(browser.each("#rejections li", "e.textContent")).isEqualTo(read);
      browser.photograph("rejections");

      browser.click("#newer");
      browser.awaitText(
          "#rejections .reason", text -> text.contains("new 19").doesNotContain("old"));
      assertThat(browser.each("#rejections ol", "e.scrollTop")).containsExactly("0");
      shop.order("ada", Shop.REJECT + "newest");
      browser.awaitText("#rejections li:first-child .reason", text -> text.endsWith("newest"));
      assertThat(browser.visibleText()).doesNotContain("Show newer rows");
    }
  }

  @Test
  void aLookedUpKeyFollowsItsValueAndShowsItsAgeWhenItCannot() {
    try (Shop shop = new Shop(engine)) {
      String value = "#found div:first-child code";
      String lines = "\nmore".repeat(50);
      try (Dashboard dashboard = Dashboard.start(shop.job, 0)) {
        open(dashboard);
        shop.order("ada", "tea" + lines);
        browser.lookUp("ada");
        browser.awaitText(value, text -> text.startsWith("tea"));
        browser.awaitText("#found-age", text -> text.matches("Read \\d+ s ago, at [-\\d: ]+\\."));
        browser.run("document.querySelector(arguments[0]).scrollTop = 60", value);

        shop.order("ada", "coffee" + lines);
        browser.awaitText(value, text -> text.startsWith("coffee"));
        assertThat(browser.each(value, "e.scrollTop")).containsExactly("60");
      }
      browser.awaitText(
          "#found-age.is-old",
          text ->
              text.matches(
                  "Read ([4-9]|\\d\\d) s ago.* It cannot be read again\\. The server did not answer\\."));
      browser.awaitText(value, text -> text.startsWith("coffee"));
      browser.photograph("look-up");
    }
  }
}
