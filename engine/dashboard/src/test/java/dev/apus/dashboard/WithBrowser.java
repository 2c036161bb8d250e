package dev.apus.dashboard;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Gives the tests of a class one engine and one browser. */
abstract class WithBrowser extends WithEngine {
  static Browser browser;

  @BeforeAll
  static void startBrowser() {
    browser = Browser.start();
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.close();
      browser = null;
    }
  }

  static void open(Dashboard dashboard) {
    browser.open(dashboard.url());
    browser.awaitText("#health", text -> text.isEqualTo("Running"));
  }
}
