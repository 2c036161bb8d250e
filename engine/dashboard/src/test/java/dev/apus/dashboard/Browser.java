package dev.apus.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.json.Json;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, from the PATH. Nothing is downloaded. The console's tests use it too. */
public final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final ChromeDriver driver;

  private Browser(File chromium, File chromeDriver) {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium)
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // It will not start otherwise.
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(chromeDriver).build(), options);
  }

  /** Skips the tests where there is no browser, unless {@code -Dapus.browser=required}. */
  public static Browser start() {
    Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> chromeDriver = onPath("chromedriver");
    boolean isInstalled = chromium.isPresent() && chromeDriver.isPresent();
    String missing = "The page's tests need chromium and chromedriver on the PATH.";
    if ("required".equals(System.getProperty("apus.browser"))) {
      assertThat(isInstalled).as(missing).isTrue();
    }
    assumeTrue(isInstalled, missing);
    return new Browser(chromium.orElseThrow(), chromeDriver.orElseThrow());
  }

  /** Opens a page on a wide and light screen, and forgets the requests and errors of others. */
  public void open(Object url) {
    driver.get("about:blank");
    requests();
    errors();
    useScreen(1360, "light");
    driver.get(url.toString());
  }

  void useScreen(int width, String colourScheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 1800, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
  }

  public Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** The value of a JavaScript expression for each element {@code e} that a selector matches. */
  public List<String> each(String selector, String expression) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => %s)";
    return ((List<?>) run(script.formatted(expression), selector))
        .stream().map(String::valueOf).toList();
  }

  public void awaitText(String selector, Consumer<AbstractStringAssert<?>> check) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> check.accept(assertThat(String.join("\n", each(selector, "e.textContent")))));
  }

  /** What a reader sees of the whole page. */
  String visibleText() {
    return driver.findElement(By.tagName("body")).getText();
  }

  void click(String selector) {
    driver.findElement(By.cssSelector(selector)).click();
  }

  void lookUp(String key) {
    driver.findElement(By.id("key")).clear();
    driver.findElement(By.id("key")).sendKeys(key + "\n");
  }

  /** The addresses that pages have asked for since the last call. */
  List<String> requests() {
    return log("performance")
        .map(entry -> new Json().<Map<String, Object>>toType(entry, Json.MAP_TYPE))
        .map(entry -> (Map<?, ?>) entry.get("message"))
        .filter(message -> message.get("method").equals("Network.requestWillBeSent"))
        .map(message -> (Map<?, ?>) ((Map<?, ?>) message.get("params")).get("request"))
        .map(request -> String.valueOf(request.get("url")))
        .toList();
  }

  /** What has come on the console since the last call, such as a load that the policy refused. */
  List<String> errors() {
    return log("browser").toList();
  }

  /** Leaves a picture in {@code target/screenshots}, for people to look at. */
  public void photograph(String name) {
    try {
      Path folder = Files.createDirectories(Path.of("target", "screenshots"));
      Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    driver.quit();
  }

  private Stream<String> log(String type) {
    return driver.manage().logs().get(type).getAll().stream().map(LogEntry::getMessage);
  }

  private static Optional<File> onPath(String... names) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(file -> file.isFile() && file.canExecute())
        .findFirst();
  }
}
